package io.sorobanrelay.ingest.missing;

import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one row of {@code history}, whose columns are explained in the migration. */
public record HistoryPace(
        long ledgers,
        long millis,
        Instant readAt,
        Instant lakeReadAt,
        @Nullable String lakeProblem,
        long rpcFloor) {
    /** Both how long reading is taken to be going on after a commit, and about how far back the rate looks. */
    private static final Duration RECENT = Duration.ofSeconds(30);

    private static final Duration BETWEEN_CLAIMS = Duration.ofSeconds(2);

    static HistoryPace of(Row row) {
        return new HistoryPace(
                row.number("recent_ledgers"),
                row.number("recent_millis"),
                row.instant("read_at"),
                row.instant("lake_read_at"),
                row.textOrNull("lake_problem"),
                row.number("rpc_floor"));
    }

    /**
     *
     * @param took how long this reader needed for them, which counts if no other has been at work
     */
    public static void record(Locked transaction, long read, Duration took, boolean fromLake, Instant now) {
        HistoryPace old = read(transaction);
        boolean goesOn = isRecent(old.readAt, now);
        long since = goesOn ? Math.max(0, Duration.between(old.readAt, now).toMillis()) : Math.max(1, took.toMillis());
        double kept = goesOn ? Math.exp((double) -since / (double) RECENT.toMillis()) : 0;
        transaction.write(Query.of(
                "update history set recent_ledgers = ?, recent_millis = ?, read_at = ?, lake_read_at = ?",
                Math.round((double) old.ledgers * kept) + read,
                Math.round((double) old.millis * kept) + since,
                goesOn && old.readAt.isAfter(now) ? old.readAt : now,
                fromLake ? now : old.lakeReadAt));
    }

    /** Says whether that was not known. */
    public static boolean noteLakeProblem(Sql sql, @Nullable String problem, long rpcFloor) {
        HistoryPace old = read(sql);
        boolean changed = !Objects.equals(old.lakeProblem, problem) || (problem != null && old.rpcFloor != rpcFloor);
        if (changed) {
            sql.write(Query.of("update history set lake_problem = cast(? as text), rpc_floor = ?", problem, rpcFloor));
        }
        return changed;
    }

    private static HistoryPace read(Sql sql) {
        return of(sql.read(Query.of("select * from history")).get(0));
    }

    /** Ledgers a second; null while nobody is reading. */
    @Nullable
    Double rate(Instant now, boolean claimed) {
        return isRecent(readAt, now)
                        && (claimed || now.isBefore(readAt.plus(BETWEEN_CLAIMS)))
                        && millis > 0
                        && ledgers > 0
                ? Double.valueOf((double) ledgers * 1000 / (double) millis)
                : null;
    }

    /** It is no problem while a {@code relay backfill} that has a lake is at work. */
    @Nullable
    String problemAt(long ledger, Instant now) {
        return ledger < rpcFloor && !isRecent(lakeReadAt, now) ? lakeProblem : null;
    }

    private static boolean isRecent(Instant time, Instant now) {
        return Duration.between(time, now).abs().compareTo(RECENT) < 0;
    }
}
