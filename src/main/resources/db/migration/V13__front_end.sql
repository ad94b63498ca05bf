-- `pg_restore --clean` of a backup from an earlier schema leaves these behind.
drop table if exists row_changes;
drop table if exists alert_firings;
drop table if exists alert_incidents;
drop table if exists alert_silences;
drop table if exists lists;
drop table if exists list_entries;
drop table if exists list_promises;

-- The latest commits to each table, for its feed.
create table row_changes (
    version bigint not null,
    -- The version's count of changes, with this one.
    number  bigint not null,
    -- Random. A restored database gives a number out again, and this tells the two apart.
    mark    bigint not null,
    -- JSON: a list of each row before and after. Null if there were too many to keep.
    pairs   text,
    primary key (version, number)
);

-- The places in the log of an entry's latest events, separated by spaces.
alter table alert_entries add column places text not null default '';

-- A firing's id is in the links of messages, so none is given out twice.
alter table control add column last_firing bigint not null default 0;

-- The latest firings of each alert. They go by the alert's name, so they outlast a change of its conditions.
create table alert_firings (
    id       bigint primary key,
    watch    integer not null,
    alert    ${key} not null,
    fired_at bigint not null,
    ledger   bigint not null,
    -- JSON: its kind, and its totals or its row.
    details  text not null,
    -- As in alert_entries.
    places   text not null,
    silenced boolean not null,
    ended_at bigint
);
create index alert_firings_by_alert on alert_firings (watch, alert, id);
create index alert_firings_by_time on alert_firings (fired_at);

-- The firings that last and have not ended: an absence, a window that still meets its test, or a row.
create table alert_incidents (
    -- The id of the alert's state.
    alert     bigint not null,
    -- The key of the window or the row. It is empty for an absence.
    subject   ${key} not null,
    firing    bigint not null,
    -- JSON: how pagers know it, so that it can be resolved after a rename.
    known_as  text not null,
    -- The destinations that have it open, separated by commas.
    pagers    text not null,
    -- Who is yet to hear of it: NOBODY, PAGERS or ALL.
    owed      text not null,
    -- JSON: its messages. Null if nobody can come to be owed them.
    mail      text,
    -- The ledger time at which a window is next tested.
    look_at   bigint,
    primary key (alert, subject)
);
create index alert_incidents_owed on alert_incidents (alert) where owed <> 'NOBODY';
create index alert_incidents_paged on alert_incidents (alert) where pagers <> '';
create index alert_incidents_due on alert_incidents (alert, look_at) where look_at is not null;

-- A row stays until the end of its silence has been announced.
create table alert_silences (
    watch    integer not null,
    -- Empty for the whole definition.
    alert    ${key} not null,
    began_at bigint not null,
    ends_at  bigint not null,
    held     bigint not null default 0,
    primary key (watch, alert)
);

-- The lists of addresses that programs keep over HTTP.
create table lists (
    name      ${key} primary key,
    addresses integer not null
);

-- A row is never deleted, so that every instance can follow the changes by their numbers.
create table list_entries (
    list       ${key} not null,
    address    ${key} not null,
    -- LISTED; LEAVING, until its ledgers have been read up to its removal; or GONE.
    state      text not null,
    -- The number of the change that gave it that state. Each change is of one list.
    version    bigint not null,
    changed_at bigint not null,
    primary key (list, address)
);
create index list_entries_by_version on list_entries (version, address);
create index list_entries_leaving on list_entries (list, version) where state = 'LEAVING';

-- The ledger from which a write has promised an address's news. A row stays until the address has joined its watch.
create table list_promises (
    watch       integer not null,
    address     ${key} not null,
    from_ledger bigint not null,
    primary key (watch, address)
);
