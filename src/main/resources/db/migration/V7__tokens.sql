-- `pg_restore --clean` of a backup from an earlier schema leaves this behind.
drop table if exists tokens;

-- The units of the tokens that streams are in, each read from the chain once.
create table tokens (
    contract_id ${key} primary key,
    decimals    integer not null,
    symbol      text not null,
    -- `native` or CODE:ISSUER, if it is that Stellar asset's own contract.
    asset       text
);
