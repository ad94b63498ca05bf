-- `pg_restore --clean` of a backup from schema 1 leaves these behind.
drop table if exists lease;
drop table if exists gaps;
drop table if exists pruned_events;

-- Tells a running instance that its database has been replaced by another.
alter table control add column database_id text;

-- The lease has a row of its own, so that renewing it never waits for a page. control.epoch stays the fence.
create table lease (
    id    integer primary key check (id = 1),
    epoch bigint not null,
    -- On PostgreSQL, when the holder of the epoch must have renewed it, by the server's clock.
    until bigint not null
);
insert into lease (id, epoch, until) values (1, 0, 0);

-- An instance of schema 1 that is still running must never lead again, so to it the lease looks held for good.
update control set database_id = '${newId}', epoch = epoch + 1, lease_until = 9223372036854775807;

-- Ledgers that expired from the RPC before they were read. Both ends are included.
create table gaps (
    contract_id   ${key} not null,
    from_ledger   bigint not null,
    to_ledger     bigint not null,
    -- The ledger of the cursor that was refused: from_ledger, or the one before if that had been read to its end.
    -- Null when the start ledger had already expired.
    cursor_ledger bigint,
    found_at      bigint not null,
    primary key (contract_id, from_ledger)
);

-- Whether the event has had its chance to be announced. Schema 1 kept only whether it had been decoded.
alter table failed_events add column announced boolean not null default false;
alter table retired_failed_events add column announced boolean;
update failed_events set announced = true where retry_at is not null;
create index failed_events_due on failed_events (retry_at) where retry_at is not null;

-- How many rows the contract has in failed_events, which may be too many to count for every report.
alter table contracts add column failed_count bigint not null default 0;
alter table retired_contracts add column failed_count bigint;
update contracts set failed_count = (select count(*) from failed_events f where f.contract_id = contracts.contract_id);

-- The Mimir bot's cursor when it last handed over. Chats have heard of everything up to it.
alter table contracts add column told_through text;
alter table retired_contracts add column told_through text;

-- Contracts take turns at a destination, and each destination has its own dead letters.
-- "Waiting" is spelt unlike outbox_queue's, so that a query fits just one of the two. Before PostgreSQL has statistics of
-- a new backlog, it would otherwise take the other and sort the whole queue for each message.
create index outbox_turns on outbox (destination, contract_id, id) where coalesce(dead_at, -1) < 0;
create index outbox_held on outbox (destination, hold_until) where hold_until is not null;
drop index outbox_dead;
create index outbox_dead on outbox (destination, dead_at, id) where dead_at is not null;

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
