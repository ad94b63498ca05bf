package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.Optional;

/** One contract's row of {@code stream_mirrors}. The migration explains the columns. */
public record MirrorTable(String contractId) {
    /** A subquery for the version of the streams. Its one parameter is the contract's id. */
    public static final String VERSION = "(select coalesce(max(version), 0) from stream_mirrors where contract_id = ?)";

    /** Gives one row, with {@code version}. */
    public Query version() {
        return Query.of("select " + VERSION + " as version", contractId);
    }

    /** Must follow every change to the contract's streams, in its transaction. */
    Query changed() {
        return Query.of("""
                insert into stream_mirrors (contract_id, version) values (?, 1)
                on conflict (contract_id) do update set version = stream_mirrors.version + 1""", contractId);
    }

    /** Notes that the mirror must be compared with the chain, and whether streams are known to be missing until then. */
    Query askForWalk(boolean incomplete) {
        return Query.of("""
                insert into stream_mirrors (contract_id, walk_asked, incomplete) values (?, 1, ?)
                on conflict (contract_id) do update
                set walk_asked = stream_mirrors.walk_asked + 1, incomplete = stream_mirrors.incomplete or excluded.incomplete""", contractId, incomplete);
    }

    /** Ends a walk. It settles the request that it began with, but not one that was made since. */
    Query walked(long request) {
        return Query.of("""
                update stream_mirrors set walk_asked = case when walk_asked = ? then 0 else walk_asked end, incomplete = false
                where contract_id = ?""", request, contractId);
    }

    /** The version goes on rising, since a replica that only serves may still have totals from before. */
    Query reset() {
        return Query.of(
                "update stream_mirrors set version = version + 1, walk_asked = 0, incomplete = false where contract_id = ?",
                contractId);
    }

    /** 0 while no walk is asked for. */
    long walkAsked(Sql sql) {
        return row(sql).map(row -> row.number("walk_asked")).orElse(0L);
    }

    boolean isIncomplete(Sql sql) {
        return row(sql).filter(row -> row.flag("incomplete")).isPresent();
    }

    private Optional<Row> row(Sql sql) {
        return sql.read(Query.of("select * from stream_mirrors where contract_id = ?", contractId)).stream()
                .findFirst();
    }
}
