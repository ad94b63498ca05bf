-- LogUpgrade has filled new_events and the tables' own relations, and no view stands on the old tables any more.

create unique index events_in_order_stored on new_events (watch, seq) ${appended};

-- The events that could not be decoded or applied.
create table failed_before as select * from failed_events;
drop table failed_events;
create table failed_events (
    watch           integer not null,
    seq             bigint not null,
    ledger          bigint not null,
    place           bigint not null,
    -- The event's name under the watch's definition; empty if it has none.
    name            ${key} not null,
    reason          text not null,
    failure_count   integer not null default 1,
    first_failed_at bigint not null,
    last_failed_at  bigint not null,
    -- When the service tries again by itself. Null for an event that could not be decoded.
    retry_at        bigint,
    -- Whether it was decoded at some time, so that tables may have counted it.
    decoded         boolean not null,
    -- Whether the event has had its chance to be announced.
    announced       boolean not null,
    primary key (watch, seq)
);
insert into failed_events
select e.watch, e.seq, e.ledger, e.place, coalesce(e.name, ''), reason, failure_count, first_failed_at, last_failed_at, retry_at,
    announced, announced
from failed_before f join watches w on w.watch_key = f.watch join new_events e on e.watch = w.id and e.seq = coalesce(
    (select seq from watch_events t where t.ledger = f.ledger and t.event_id = f.event_id and t.contract_id = f.contract_id and t.watch = f.watch),
    (select seq from events o where o.ledger = f.ledger and o.event_id = f.event_id and o.contract_id = f.contract_id));
insert into failed_events
select e.watch, e.seq, e.ledger, e.place, coalesce(e.name, ''), reason, failure_count, first_failed_at, last_failed_at, retry_at,
    true, true
from retired_failed_events f
join retired_events r on r.retired_at = f.retired_at and r.contract_id = f.contract_id and r.event_id = f.event_id
join watches w on w.retired_at = f.retired_at join new_events e on e.watch = w.id and e.seq = r.seq
where true on conflict do nothing;
create index failed_events_in_chain_order on failed_events (watch, ledger, place);
create index failed_events_due on failed_events (retry_at) where retry_at is not null;
create index failed_events_undecoded on failed_events (watch, name) where retry_at is null;

drop table failed_before;
drop table events;
drop table watch_events;
drop table watch_members;
drop table contracts;
drop table sinks;
drop table table_rows;
drop table table_states;
drop table retired_contracts;
drop table retired_events;
drop table retired_failed_events;
drop table upgrade_progress;
alter table control drop column searchable_seq;
alter table control drop column mirror_version;
alter table control drop column adopted;

alter table new_events rename to events;
create unique index events_in_chain_order on events (watch, ledger, place) ${appended};
create index events_by_name on events (watch, name);
-- Only a query that says `not retired` can use these. So a query of one watch, which does not, never gets the wrong one.
create index all_events_in_order_stored on events (seq) ${appended} where not retired;
create index all_events_in_chain_order on events (ledger, place) ${appended} where not retired;
create index events_unindexed on events (seq) where unindexed;

update watches set last_seq = coalesce((select max(seq) from events where watch = watches.id), 0),
    failed_count = (select count(*) from failed_events where watch = watches.id);
update readers set seq = 9223372036854775807
where kind = 'TABLE' and kept_until is null and seq >= (select last_seq from watches w where w.id = readers.watch);
