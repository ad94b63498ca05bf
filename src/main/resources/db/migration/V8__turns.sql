-- In a chat that is behind, a watch's alerts take turns. It is empty for other destinations, which keep each watch in one order.
alter table outbox add column alert ${key} not null default '';
update outbox set alert = event_name
where event_id like '%/' || event_name
  and (destination like 'telegram:%' or destination like 'slack:%' or destination like 'discord:%');

-- Whether a dead letter's destination has taken another message since, or was replaced.
alter table outbox add column outlived boolean not null default false;
update outbox set outlived = true where dead_at is not null;

-- In a cooldown's row: the latest event of a breach that began during the cooldown, as JSON. The breach is told at cool_until if it lasts.
alter table alert_buckets add column untold text;
create index alert_buckets_untold on alert_buckets (alert, cool_until) where untold is not null;

-- A breach that a cooldown is holding back has no such event. Its window is armed again, so that its next event tells it.
update alert_buckets set armed = true
where not armed and exists (select 1 from alert_buckets r
    where r.alert = alert_buckets.alert and r.bucket = 'cooldown' || alert_buckets.bucket and r.held > 0);

-- The state of TricklePay's mirror of a contract's streams. A contract with no row has the defaults.
create table stream_mirrors (
    contract_id ${key} primary key,
    -- Raised by every change to the contract's streams, so that every instance knows when its cached totals are out of date.
    version     bigint not null default 0,
    -- Above 0 while the mirror waits to be compared with the chain. Each request raises it, so none is lost to a walk under way.
    walk_asked  bigint not null default 0,
    -- Whether streams are known to be missing from the mirror.
    incomplete  boolean not null default false
);
insert into stream_mirrors (contract_id, version, walk_asked, incomplete)
select contract_id, (select mirror_version from control), walk_asked, incomplete from contracts c
where walk_asked > 0 or incomplete or exists (select 1 from streams s where s.contract_id = c.contract_id);

-- Streams that `relay cursor reset` has set aside stay in their table, with `#` and the time of the reset after the contract's id.
insert into streams (contract_id, id, sender, recipient, token, total_amount, withdrawn, start_time, end_time, cliff_time,
    cancelled, complete_through, updated_ledger, last_event_id)
select contract_id || '#' || retired_at, id, sender, recipient, token, total_amount, withdrawn, start_time, end_time, cliff_time,
    cancelled, complete_through, updated_ledger, last_event_id
from retired_streams;
drop table retired_streams;

-- New streams land all over these two indexes, so they hold only the last ten characters of each address, in a third of the room.
drop index streams_by_sender;
drop index streams_by_recipient;
create index streams_by_sender on streams (substr(sender, 47), substr(contract_id, 47), id);
create index streams_by_recipient on streams (substr(recipient, 47), substr(contract_id, 47), id);

-- It has its one row once the Mimir bot's files have had their chance to be adopted.
create table mimir_adoption (id integer primary key check (id = 1));
insert into mimir_adoption (id) select 1 from control where adopted;

-- The last event of a contract that the Mimir bot dealt with, if it has run since the relay first followed that contract.
create table mimir_contracts (
    contract_id  ${key} primary key,
    told_through text not null
);
insert into mimir_contracts (contract_id, told_through) select contract_id, told_through from contracts where told_through is not null;
