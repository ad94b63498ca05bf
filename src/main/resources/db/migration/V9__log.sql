-- The tables of the event log. LogUpgrade then carries the stored events and rows into them, and V10 drops the old ones.

-- `pg_restore --clean` of a backup from an earlier schema leaves these behind.
drop table if exists watches;
drop table if exists members;
drop table if exists readers;
drop table if exists table_versions;
drop table if exists new_events;
drop table if exists upgrade_progress;

-- ControlTable explains it.
alter table control add column stamp bigint not null default 0;

-- What one definition follows. Its id never changes, so a rename changes only its key and its name.
create table watches (
    id                integer primary key,
    -- How a definition finds it: its contract's id, 'contracts:NAME' or 'wallets:NAME'. A key that was given up ends in '#' and the id.
    watch_key         ${key} not null unique,
    name              text not null default '',
    -- Whether strangers could see it.
    is_public         boolean not null default false,
    -- When its definition was taken away. Null while it is followed.
    left_at           bigint,
    -- When `cursor reset` set it aside for good.
    retired_at        bigint,
    -- The position: a cursor, or the ledger to start from while there is none.
    rpc_cursor        text,
    start_ledger      bigint,
    -- Whether start_ledger is the RPC's floor, taken because the cursor had expired.
    rewound           boolean not null default false,
    -- The greatest event id that the cursor has passed. Only an event above it is news.
    high_water        text,
    -- Events before this ledger are stored, and not announced.
    announce_from     bigint not null,
    -- Where it begins while its definition has no startLedger.
    default_start     bigint not null default 0,
    -- Every ledger from here to the position has been read, or is in missing.
    first_ledger      bigint,
    -- Missing ledgers before this one are not wanted, by its startLedger or by EVENT_RETENTION_DAYS.
    wanted_from       bigint not null default 0,
    last_event_ledger bigint,
    -- The RPC's latest ledger and its close time, as of polled_at.
    chain_ledger      bigint,
    chain_time        bigint,
    polled_at         bigint,
    -- The seq of its newest event.
    last_seq          bigint not null default 0,
    -- Its rows in failed_events and its discovered members, which may be too many to count for every report.
    failed_count      bigint not null default 0,
    discovered_count  bigint not null default 0,
    -- Raised when its definition changes. A batch that was prepared before that is not committed.
    revision          bigint not null default 0,
    -- Raised whenever members join.
    cohort            bigint not null default 0,
    -- How often its cursor has passed over ledgers unread. What was known of the chain's state may be out of date after each.
    jumps             bigint not null default 0,
    -- The last ledger that was read for its calls and lacked diagnostics, or 0.
    untraced_ledger   bigint not null default 0,
    -- Digests of the definition in force: of what it stores, of its list, and of what it announces.
    definition        text not null default '',
    listed_with       text,
    alerts            text not null default '',
    -- The keys of its destinations, to tell when one has been replaced.
    destinations      text not null default '',
    -- The watch whose events name its contracts, the rule by which they do, and that rule without its names.
    factory           integer,
    discovery         text not null default '',
    discovery_shape   text not null default ''
);
insert into watches (id, watch_key, left_at, rpc_cursor, start_ledger, rewound, high_water, announce_from, default_start, first_ledger,
    wanted_from, last_event_ledger, chain_ledger, chain_time, polled_at, revision, cohort, listed_with, destinations)
select row_number() over (order by contract_id), contract_id, case when not followed then coalesce(polled_at, 0) end, rpc_cursor,
    start_ledger, rewound, high_water, announce_from, announce_from, first_ledger, wanted_from, last_event_ledger, chain_ledger,
    chain_time, polled_at, revision, revision, coalesce(listed_with, ''), destinations
from contracts where catches_up is null;
insert into watches (id, watch_key, left_at, retired_at, rpc_cursor, start_ledger, rewound, high_water, announce_from, first_ledger,
    last_event_ledger, chain_ledger, chain_time, polled_at)
select id, contract_id || '#' || id, retired_at, retired_at, rpc_cursor, start_ledger, rewound, high_water, announce_from, first_ledger,
    last_event_ledger, chain_ledger, chain_time, polled_at
from (select (select count(*) from watches) + row_number() over (order by retired_at, contract_id) as id, r.* from retired_contracts r) numbered;
update watches set factory = (select f.id from contracts c, watches f
    where c.contract_id = watches.watch_key and substr(c.discovery, 1, length(f.watch_key) + 1) = f.watch_key || ' ');
update watches set discovery = (select f.id || substr(c.discovery, length(f.watch_key) + 1) from contracts c, watches f
    where c.contract_id = watches.watch_key and f.id = watches.factory),
    discovered_count = (select discovered_count from contracts where contract_id = watches.watch_key)
where factory is not null;

-- The contracts or wallets of each watch. One that has left keeps its row, so that it can go on from there if it returns.
create table members (
    watch       integer not null,
    -- Empty for one that its definition lists. Otherwise the watch's discovery when it was named.
    rule        ${key} not null,
    address     ${key} not null,
    -- The ledger of the event that named a discovered contract.
    from_ledger bigint not null default 0,
    -- The watch's cohort when it last joined.
    cohort      bigint not null,
    left_at     bigint,
    -- When it left, its news had been read through this event id, and it lacked these earlier ledgers.
    left_after  text,
    lacked      text not null default '',
    -- The watch that has announced its events since then.
    moved_to    integer,
    primary key (watch, rule, address)
) ${clustered};
insert into members (watch, rule, address, from_ledger, cohort)
select id, case when discovered then discovery else '' end, address, coalesce(from_ledger, 0), m.cohort
from watch_members m join watches on watch_key = m.watch where not discovered or discovery <> '';
insert into members (watch, rule, address, cohort)
select id, '', watch_key, 0 from watches where watch_key not like '%:%' and retired_at is null;
update members set left_at = (select left_at from watches where id = members.watch),
    left_after = (select rpc_cursor from watches where id = members.watch),
    lacked = coalesce((select string_agg(m.from_ledger || '-' || m.to_ledger, ',') from missing m join watches on watch_key = m.watch
        where id = members.watch and members.cohort between first_cohort and last_cohort), '')
where watch in (select id from watches where left_at is not null);
create index members_by_cohort on members (watch, cohort, rule, address);
create index members_by_address on members (address);

-- The ledgers that some members of a watch have not been read through. Both ends are included.
create table missing_before as select * from missing;
drop table missing;
create table missing (
    watch        integer not null,
    -- What is left of one range that was found missing has one need, which is never used again.
    need         ${key} not null,
    -- A name of Need.Purpose.
    purpose      text not null,
    first_cohort bigint not null,
    last_cohort  bigint not null,
    from_ledger  bigint not null,
    to_ledger    bigint not null,
    -- Of late news: only events after this id, which closed at this time or later, are announced.
    heard        text,
    since        bigint not null default 0,
    primary key (watch, need, from_ledger)
);
insert into missing (watch, need, purpose, first_cohort, last_cohort, from_ledger, to_ledger)
select id, need, 'HISTORY', first_cohort, last_cohort, from_ledger, to_ledger from missing_before join watches on watch_key = watch;
drop table missing_before;
insert into missing (watch, need, purpose, first_cohort, last_cohort, from_ledger, to_ledger, heard)
select w.id, c.contract_id, 'LATE', c.cohort, c.cohort,
    coalesce(c.start_ledger, cast(substr(c.rpc_cursor, 1, 19) as bigint) / 4294967296),
    cast(substr(c.through, 1, 19) as bigint) / 4294967296, c.rpc_cursor
from contracts c join watches w on w.watch_key = c.catches_up;

-- The record of outages: ledgers that expired from the RPC before they were read. Both ends are included.
create table gaps_before as select * from gaps;
drop table gaps;
create table gaps (
    watch         integer not null,
    from_ledger   bigint not null,
    to_ledger     bigint not null,
    -- The ledger of the cursor that was refused.
    cursor_ledger bigint not null,
    found_at      bigint not null,
    primary key (watch, from_ledger)
);
insert into gaps select id, from_ledger, to_ledger, cursor_ledger, found_at from gaps_before join watches on watch_key = contract_id;
drop table gaps_before;

-- Every address that an event's row or an event's table refers to.
drop table if exists addresses;
create table addresses (
    id      integer primary key,
    address text not null unique
);

-- One row for each watch and event. The columns are ordered so that PostgreSQL pads none. V10 names it `events`, and indexes it.
create table new_events (
    -- From control.last_seq, so that seq order is commit order. Two watches' rows of one event can have the same.
    seq                bigint not null,
    ledger             bigint not null,
    -- The rest of the event's id, as Place packs it.
    place              bigint not null,
    closed_at          bigint,
    -- A digest, from StoredEvent.subjectOf.
    subject            bigint,
    watch              integer not null,
    -- In addresses.
    contract           integer not null,
    in_successful_call boolean not null,
    -- Set when the search index has to take the row again.
    unindexed          boolean not null default false,
    -- Whether its watch is retired, which takes the row out of the indexes that span watches.
    retired            boolean not null default false,
    name               ${key},
    -- Of a wallet's movement, by the list that it was stored with. Otherwise empty.
    direction          text not null,
    -- The event's id if ledger and place do not give it, as when the RPC gave none. Otherwise empty.
    odd_id             text not null,
    -- TxHash and EventXdr explain them.
    tx                 ${bytes} not null,
    xdr                ${bytes} not null
);

-- What retention has deleted, in enough detail to tell whether a feed with a filter has missed anything.
create table pruned_before as select * from pruned_events;
drop table pruned_events;
create table pruned_events (
    watch        integer not null,
    -- Empty for events with no name.
    name         ${key} not null,
    -- The last eight bits of the subject, which keeps this table small; -1 for events with no subject.
    subjects     integer not null,
    last_seq     bigint not null,
    first_ledger bigint not null,
    last_ledger  bigint not null,
    -- control.prunings when the row last changed.
    pruning      bigint not null,
    primary key (watch, name, subjects)
);
insert into pruned_events
select id, p.name, subjects, p.last_seq, p.first_ledger, last_ledger, pruning from pruned_before p join watches on watch_key = contract_id;
drop table pruned_before;
create index pruned_events_by_seq on pruned_events (last_seq);

-- Whatever goes through a watch's events in the order stored. Retention deletes none that a reader has yet to have.
create table readers (
    id         bigint primary key,
    -- 0 for the search index, which reads every watch.
    watch      integer not null,
    -- A name of Reader.Kind.
    kind       text not null,
    name       text not null,
    -- A digest of the definition that it reads by.
    version    text not null default '',
    -- It has had every event up to here. The greatest number means that it has each event in the commit that stores it.
    seq        bigint not null,
    -- Null unless it is set aside. Retention waits for it until this time.
    kept_until bigint
);
create index readers_by_watch on readers (watch, kind);

-- One version of a declared table, or of the table behind an event's view. Its id is its reader's.
create table table_versions (
    id             bigint primary key,
    -- The SQL table that has its rows. Null until that is made.
    relation       text,
    -- JSON, so that its rows can be served after its definition has changed.
    layout         text not null,
    -- It leaves out the events up to this ledger, which were not all there.
    pruned_through bigint not null,
    -- History in these ledgers came after retention had cleared them, and is not in its sums. 0 while there is none.
    uncounted_from bigint not null default 0,
    uncounted_to   bigint not null default 0,
    -- About how many rows it has while it lacks its indexes. Null once it has them.
    unindexed_rows  bigint default 0,
    -- How many transactions have changed its rows.
    changes        bigint not null default 0,
    -- Whether its changed rows are noted for alerts.
    watched        boolean not null default false,
    -- Of a table that a query fills: its QueryStanding, as JSON.
    standing       text,
    -- Whether it is the version that is served.
    ready          boolean not null,
    -- Retention has deleted events that it needs in order to catch up, or that its next version would.
    blocked        boolean not null default false
);
-- A blocked table that was served under a group's name while its rows were of the watch before stays with that name.
insert into readers (id, watch, kind, name, version, seq, kept_until)
select t.id, coalesce(heir.id, w.id), 'TABLE', t.name, case when heir.id <> w.id then '' else fingerprint end, folded_seq,
    case when not followed then 0 end
from table_states t join watches w on w.watch_key = t.watch
left join watches heir on t.ready and w.left_at is not null and heir.left_at is null and heir.watch_key = 'contracts:' || t.contract
where not dropped;
insert into table_versions (id, layout, pruned_through, uncounted_from, uncounted_to, ready, blocked)
select id, layout, pruned_through, uncounted_from, uncounted_to, ready, blocked from table_states where id in (select id from readers);
insert into readers (id, watch, kind, name, seq, kept_until)
select (select coalesce(max(id), 0) from readers) + row_number() over (order by w.id, destination), w.id, 'SINK', destination, seq,
    case when not followed then 0 end
from sinks join watches w on watch_key = watch;
insert into readers (id, watch, kind, name, seq)
select (select coalesce(max(id), 0) from readers) + row_number() over (order by id), factory, 'DISCOVERY', cast(id as text), 0
from watches where factory is not null;
insert into readers (id, watch, kind, name, version, seq)
select (select coalesce(max(id), 0) from readers) + row_number() over (order by id), id, 'DECODING', '', coalesce(decoded_with, ''), 9223372036854775807
from watches join contracts on contract_id = watch_key where left_at is null;
insert into readers (id, watch, kind, name, seq) select coalesce(max(id), 0) + 1, 0, 'SEARCH', '', 0 from readers;

-- The search index is built again. Segment explains its bytes.
drop table search_parts;
drop table search_segments;
create table search_segments (
    id        ${identity},
    -- It has the rows in this range of seq, and so many rows in all, with those that it took again.
    first_seq bigint not null,
    last_seq  bigint not null,
    size      integer not null,
    -- Whether its rows have every seq from the first on, in that order.
    in_order  boolean not null,
    -- When it is to be deleted, once retention has left next to none of its rows.
    goes_at   bigint,
    bounds    ${bytes} not null
);
create table search_parts (
    part    integer not null,
    segment bigint not null,
    data    ${bytes} not null,
    primary key (part, segment)
) ${inKeyOrder};

-- The SQL table that a view stands on, which is not dropped while it does.
alter table sql_views add column relation text;

-- One row for each named alert. Its times are ledgers' close times, and 0 until they are known.
create table alert_states_before as select * from alert_states;
drop table alert_states;
create table alert_states (
    id           bigint primary key,
    watch        integer not null,
    name         ${key} not null,
    fingerprint  text not null,
    -- Null while the alert is in force. After an edit its state is kept until this time, in case the edit is undone.
    kept_until   bigint,
    -- How far the chain has been read for it, in time and as an event id.
    clock        bigint not null default 0,
    read_through text,
    started      bigint not null default 0,
    -- How many events it has heard.
    heard        bigint not null default 0,
    -- For an absence, the last event's time, and whether it has been told. For a digest, the period, and whether it has events.
    since        bigint not null default 0,
    pending      boolean not null default false,
    -- When reading resumed after the last missing range; -1 while that is not known yet.
    resumed      bigint not null default 0,
    missing      boolean not null default false,
    fired        bigint not null default 0,
    fired_at     bigint,
    fired_ledger bigint,
    -- The id of the event that set it off then. Null if time did.
    fired_event  text,
    -- Of an alert on rows, what it waits for. Null while it runs.
    waiting      text
);
insert into alert_states
select s.id, coalesce(w.id, 0), coalesce(s.name, ''), fingerprint, case when s.name is null or w.id is null then 0 end, clock, read_through,
    started, heard, since, pending, resumed, missing, fired, fired_at, fired_ledger, fired_event, null
from alert_states_before s left join watches w on watch_key = s.watch;
drop table alert_states_before;
create index alert_states_by_watch on alert_states (watch);

-- A message keeps its order by its watch's id. contract_id stays the key that the watch had then, which is part of the message's id.
alter table outbox add column watch integer not null default 0;
update outbox set watch = coalesce((select id from watches where watch_key = contract_id), 0);
drop index outbox_turns;
create index outbox_turns on outbox (destination, watch, alert, id) where coalesce(dead_at, -1) < 0;
alter table follower_mail add column watch integer not null default 0;
update follower_mail set watch = coalesce((select id from watches where watch_key = contract_id), 0);

-- How far LogUpgrade has come in each old table, so that it goes on from there after a kill.
create table upgrade_progress (
    source   text primary key,
    position text not null
);
create index retired_events_by_seq on retired_events (seq);
