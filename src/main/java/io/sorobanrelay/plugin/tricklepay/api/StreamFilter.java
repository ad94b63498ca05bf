package io.sorobanrelay.plugin.tricklepay.api;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorTable;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamStatus;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which streams a request is about, apart from their status. A null part selects everything. */
public record StreamFilter(
        @Nullable String sender,
        @Nullable String recipient,
        @Nullable String token,
        @Nullable List<BigInteger> ids,
        @Nullable BigInteger minAmount,
        @Nullable BigInteger maxAmount) {
    public static final StreamFilter ALL = new StreamFilter(null, null, null, null, null, null);

    /** Whether counting it may read most of the table. */
    public boolean isBroad() {
        return sender == null && recipient == null && ids == null;
    }

    /** SQLite has no statistics here, and would walk the whole primary key in search of one address. */
    private String from(StreamTable table) {
        String address = sender != null ? "sender" : recipient != null ? "recipient" : token != null ? "token" : null;
        return table.dialect() == Dialect.SQLITE && ids == null && address != null
                ? " from streams indexed by streams_by_" + address
                : " from streams";
    }

    private Where where(StreamTable table) {
        Dialect dialect = table.dialect();
        Where where = new Where()
                .and("contract_id = ?", table.contractId())
                .ifGiven("token = ?", token)
                .ifGiven("total_amount >= ?", minAmount == null ? null : dialect.wide(minAmount))
                .ifGiven("total_amount <= ?", maxAmount == null ? null : dialect.wide(maxAmount));
        withParty(where, table, "sender", sender);
        withParty(where, table, "recipient", recipient);
        return ids == null ? where : where.among(dialect, "id", ids);
    }

    /** The index has only the ends of the two addresses. In coalesce, the whole address does not make PostgreSQL expect far fewer rows. */
    private static void withParty(Where where, StreamTable table, String column, @Nullable String address) {
        if (address != null) {
            where.and(
                    "substr(#, 47) = substr(?, 47) and substr(contract_id, 47) = substr(?, 47) and coalesce(# = ?, false)"
                            .replace("#", column),
                    address,
                    table.contractId(),
                    address);
        }
    }

    /** Which of the matching streams to give: those with ids in a range, highest first. A null end is open. */
    public record Slice(
            @Nullable BigInteger lowest, @Nullable BigInteger below, int offset, int limit) {}

    /** Gives one row, which {@link StreamTable#streams} reads. */
    public Query list(StreamTable table, Set<StreamStatus> statuses, long now, Slice slice) {
        Dialect dialect = table.dialect();
        Where where = where(table)
                .ifGiven("id >= ?", slice.lowest() == null ? null : dialect.wide(slice.lowest()))
                .ifGiven("id < ?", slice.below() == null ? null : dialect.wide(slice.below()));
        if (statuses.size() < StreamStatus.values().length) {
            String labels = statuses.stream()
                    .map(status -> ", '" + status.label() + "'")
                    .collect(Collectors.joining());
            where.and(STATUS + " in (''" + labels + ")", now, now);
        }
        return planned(StreamTable.inOneRow(where.query(
                StreamTable.SELECT + from(table),
                "order by id desc limit " + slice.limit() + (slice.offset() == 0 ? "" : " offset " + slice.offset()))));
    }

    /** A row for each status that occurs, as {@link StreamTotals} reads them. Only the summary shows sums, so only {@link #ALL} has them. */
    public Query totals(StreamTable table, long now) {
        Dialect dialect = table.dialect();
        // The time is a number from the clock, and is written into the text so that the grouping can name it.
        String status = STATUS.replace("?", Long.toString(now));
        String sums = equals(ALL) ? ", " + dialect.exactSum("total_amount") + ", " + dialect.exactSum("withdrawn") : "";
        // The version is read by the same statement, so it is the version of exactly these rows.
        return planned(where(table)
                .query(
                        status + " as status, count(*) as n, min(id) as lowest, max(id) as highest,"
                                + " min(start_time) as first_start, min(end_time) as first_end" + sums + from(table),
                        "group by 2")
                .within("select " + MirrorTable.VERSION + " as version, ", "", table.contractId()));
    }

    /** Nearly all streams are in a few tokens, so a plan for the average token would read them all to find a rare one. */
    private Query planned(Query query) {
        return token != null && isBroad() ? query.plannedForItsValues() : query;
    }

    /** {@code StreamState#status} in SQL, with the time as both parameters. */
    private static final String STATUS =
            "case when cancelled then 'cancelled' when ? < start_time then 'pending' when ? >= end_time then 'completed' else 'streaming' end";
}
