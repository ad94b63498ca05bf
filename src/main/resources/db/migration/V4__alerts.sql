-- `pg_restore --clean` of a backup from an earlier schema leaves these behind.
drop table if exists alert_states;
drop table if exists alert_buckets;
drop table if exists alert_entries;
drop table if exists sinks;
drop table if exists follows;
drop table if exists follower_mail;

-- Whether an operator has paused polling, for every replica.
alter table control add column paused boolean not null default false;

-- One row for each named alert. Its times are ledgers' close times, and 0 until they are known.
create table alert_states (
    id           ${identity},
    watch        ${key} not null,
    -- Null once the alert has been edited or removed, until its buckets have been swept away.
    name         ${key},
    fingerprint  text not null,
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
    unique (watch, name)
);

-- What an alert keeps for one value of its `by`, or for one asset: a window's totals, a cooldown, or a digest's totals.
create table alert_buckets (
    alert      bigint not null,
    bucket     ${key} not null,
    events     bigint not null,
    -- Decimal numbers, joined by commas.
    sums       text not null,
    symbol     text not null,
    armed      boolean not null,
    cool_until bigint not null,
    held       bigint not null,
    -- From then on it is the same as no row.
    expires    bigint not null,
    primary key (alert, bucket)
) ${clustered};
create index alert_buckets_expiry on alert_buckets (alert, expires);
create index alert_buckets_fired on alert_buckets (alert, expires) where not armed;

-- The events in a window, a row for each close time and page.
create table alert_entries (
    alert     bigint not null,
    bucket    ${key} not null,
    closed_at bigint not null,
    -- alert_states.heard after its page.
    serial    bigint not null,
    events    bigint not null,
    sums      text not null,
    primary key (alert, bucket, closed_at, serial)
) ${clustered};

-- How far each sink has acknowledged a watch's events: a seq of events, or for a group of watch_events.
create table sinks (
    watch       ${key} not null,
    destination ${key} not null,
    seq         bigint not null default 0,
    -- False once no definition names it. It then holds back no retention, and resumes if it is named again.
    followed    boolean not null default true,
    primary key (watch, destination)
);

-- What chats have asked the bot to tell them of.
create table follows (
    -- An address, with a slash and the id if it is muxed; or a definition's name, a colon and a subject.
    target      ${key} not null,
    chat        ${key} not null,
    -- The chat's @name in lower case, or empty.
    username    text not null,
    destination ${key} not null,
    -- As /following lists it.
    shown       text not null,
    primary key (target, chat)
);
create index follows_by_chat on follows (chat);
create index follows_in_turn on follows (target, destination);

-- A message that is yet to be copied into the outbox for each chat that follows one of its targets.
create table follower_mail (
    id          ${identity},
    -- JSON lists: what its event names, and the destinations that hear of it anyway.
    targets     text not null,
    told        text not null,
    -- The last destination that has its copy.
    copied      text not null default '',
    contract_id text not null,
    event_id    text not null,
    event_name  text not null,
    ledger      bigint not null,
    closed_at   bigint,
    body        text not null,
    link        text,
    silent      boolean not null,
    queued_at   bigint not null
);
