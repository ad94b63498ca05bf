package io.sorobanrelay.plugin.tricklepay.api;

import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamStatus;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Exact counts for each status, with sums when they are of all streams. They hold until a row changes, or the clock reaches a stream's start or end. */
public final class StreamTotals {
    /** @param lowest the smallest id, and {@code highest} the largest; both are 0 in an empty group */
    public record Group(long count, BigInteger total, BigInteger withdrawn, BigInteger lowest, BigInteger highest) {
        static final Group EMPTY = new Group(0, BigInteger.ZERO, BigInteger.ZERO, BigInteger.ZERO, BigInteger.ZERO);
    }

    private final Map<StreamStatus, Group> groups = new EnumMap<>(StreamStatus.class);
    private final long version;
    private final long from;
    private final long until;

    /** @param version the mirror's version, read before the rows were */
    public StreamTotals(List<Row> rows, long version, long now) {
        BigInteger next = BigInteger.valueOf(Long.MAX_VALUE);
        for (Row row : rows) {
            StreamStatus status = StreamStatus.valueOf(row.text("status").toUpperCase(Locale.ROOT));
            BigInteger total = row.exactSum("total_amount");
            BigInteger withdrawn = row.exactSum("withdrawn");
            groups.put(status, new Group(row.number("n"), total, withdrawn, row.wide("lowest"), row.wide("highest")));
            if (status == StreamStatus.PENDING || status == StreamStatus.STREAMING) {
                next = next.min(row.wide(status == StreamStatus.PENDING ? "first_start" : "first_end"));
            }
        }
        this.version = rows.isEmpty() ? version : rows.get(0).number("version");
        this.from = now;
        this.until = next.longValueExact();
    }

    /** Whether they were true at some moment of a request that began at {@code asked} and has lasted until {@code now}. */
    public boolean answer(long versionSeen, long asked, long now) {
        return version >= versionSeen && asked < until && from <= now;
    }

    public long asOf() {
        return from;
    }

    public Group of(StreamStatus status) {
        return groups.getOrDefault(status, Group.EMPTY);
    }
}
