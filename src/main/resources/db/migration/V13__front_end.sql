-- `pg_restore --clean` of a backup from an earlier schema leaves these behind.
drop table if exists row_changes;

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
