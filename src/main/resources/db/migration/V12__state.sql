-- `pg_restore --clean` of a backup from an earlier schema leaves these behind.
drop table if exists observed_parts;
drop table if exists known_values;
drop table if exists due_balances;

-- Each entry of a definition's `storage` and `calls`, and its wallets' fees, with the ledger from which it has been read or is listed as missing.
create table observed_parts (
    watch       integer not null,
    -- A digest of what it matches.
    part        ${key} not null,
    from_ledger bigint not null,
    -- Set while the definition lacks it: the last ledger that was read for it, and since when.
    left_after  bigint,
    left_at     bigint,
    primary key (watch, part)
);

-- The last value of whatever is compared with the chain: an entry with a fixed key, a temporary entry, or a getter's result.
create table known_values (
    watch    integer not null,
    -- A digest of the contract and the topics.
    id       ${key} not null,
    contract text not null,
    -- Those of its events. Like the value they are in base64, and they have spaces between them.
    topics   text not null,
    -- Null while the entry does not exist.
    value    text,
    -- The id of the event that gave it that value. Empty until it has been read.
    event    ${key} not null,
    -- Of a temporary entry, a value that only history has given. No alert has heard of it, so none hears of its expiry.
    past     text,
    -- The id of the last change that history has given, or empty.
    past_event ${key} not null,
    fixed    boolean not null,
    -- The ledger from which the chain is to be asked for it, if it is to be.
    due      bigint,
    primary key (watch, id)
);
create index known_values_due on known_values (watch, due) where due is not null;

-- The balances that may have changed since they were last read.
create table due_balances (
    watch    integer not null,
    wallet   ${key} not null,
    asset    ${key} not null,
    -- An answer counts if it is as of this ledger or a later one.
    ledger   bigint not null,
    retry_at bigint not null default 0,
    primary key (watch, wallet, asset)
) ${inKeyOrder};
create index due_balances_in_turn on due_balances (watch, ledger);
