-- `pg_restore --clean` of a backup from an earlier schema leaves these behind.
drop table if exists kept_fields;
drop table if exists wanted_facts;
drop table if exists waits;
drop table if exists removed_rows;
drop table if exists changed_rows;
drop table if exists waiting_rows;
drop table if exists alert_values;
drop table if exists alert_rows;

-- The fields that `keep` takes from the event which named a contract.
create table kept_fields (
    -- From Facts.keptKey.
    fact ${key} primary key,
    -- In base64.
    xdr  text not null
);

-- The tokens and kept fields that some stored event needed, until they are known and nothing waits for them.
create table wanted_facts (
    fact  ${key} not null,
    watch integer not null,
    -- Of the last event that needed it.
    seq   bigint not null,
    primary key (fact, watch)
) ${inKeyOrder};

-- A reader has had this event while a fact was not known, and is to have it again once it is.
create table waits (
    watch       integer not null,
    -- 0 for the events that retention has deleted meanwhile.
    seq         bigint not null,
    -- A table's version, or 0 for whatever announces the watch's events.
    reader      bigint not null,
    fact        ${key} not null,
    from_ledger bigint not null,
    to_ledger   bigint not null,
    primary key (watch, seq, reader, fact)
) ${inKeyOrder};
create index waits_by_fact on waits (fact, watch, seq);
create index waits_by_reader on waits (reader, fact);

-- The place in the chain of the last event that deleted each row. An earlier event that arrives later then changes nothing.
create table removed_rows (
    version bigint not null,
    row_key ${key} not null,
    place   text not null,
    primary key (version, row_key)
) ${inKeyOrder};

-- The rows of a watched table that its alerts have yet to look at.
create table changed_rows (
    version bigint not null,
    row_key ${key} not null,
    primary key (version, row_key)
) ${inKeyOrder};

-- The rows that lack what some events will add once a fact is known.
create table waiting_rows (
    version bigint not null,
    row_key ${key} not null,
    fact    ${key} not null,
    primary key (version, row_key, fact)
) ${inKeyOrder};

-- The earlier values that an alert on a change compares with. PastValues explains them.
create table alert_values (
    alert   bigint not null,
    bucket  ${key} not null,
    chain   ${key} not null,
    place   ${key} not null,
    value   text not null,
    expires bigint not null,
    primary key (alert, bucket, chain, place)
) ${inKeyOrder};
create index alert_values_expiry on alert_values (alert, expires);

-- The rows that an alert has fired for, and has not yet said to be resolved.
create table alert_rows (
    alert   bigint not null,
    row_key ${key} not null,
    -- As they were then, for the message about a row that has gone.
    cells   text not null,
    primary key (alert, row_key)
) ${inKeyOrder};
