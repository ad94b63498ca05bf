-- Counts the batches that EVENT_RETENTION_DAYS has deleted. They are recorded in pruned_events, which leaves
-- control.pruned_seq to mean that any event up to there may be gone.
alter table control add column prunings bigint not null default 0;

-- What has been pruned, in enough detail to tell whether a feed with a filter has missed anything.
create table pruned_events (
    contract_id  ${key} not null,
    -- Empty for events with no name.
    name         ${key} not null,
    -- A hash of the subject into a few groups, which keeps this table small; -1 for events with no subject.
    subjects     integer not null,
    last_seq     bigint not null,
    first_ledger bigint not null,
    last_ledger  bigint not null,
    -- control.prunings when the row last changed.
    pruning      bigint not null,
    primary key (contract_id, name, subjects)
);
create index pruned_events_by_seq on pruned_events (last_seq);
