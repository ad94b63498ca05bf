package io.sorobanrelay.log;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The record of what retention has deleted. It never misses an event, and can take one subject for another. */
public final class PrunedEvents {
    /** What {@link #delete} needs of each event. */
    public static final String COLUMNS = "seq, name, subject, ledger";

    private static final String INSERT =
            "insert into pruned_events as old (watch, name, subjects, last_seq, first_ledger, last_ledger, pruning) ";

    private static final String MERGE = """
             on conflict (watch, name, subjects) do update set
              pruning = case when old.pruning > excluded.pruning then old.pruning else excluded.pruning end,
              last_seq = case when old.last_seq > excluded.last_seq then old.last_seq else excluded.last_seq end,
              first_ledger = case when old.first_ledger < excluded.first_ledger then old.first_ledger else excluded.first_ledger end,
              last_ledger = case when old.last_ledger > excluded.last_ledger then old.last_ledger else excluded.last_ledger end""";

    private record Kind(String name, int subjects) {}

    private PrunedEvents() {}

    /** Deletes these events of one watch, and records that. */
    public static void delete(Locked sql, long watchId, List<Row> events) {
        Map<Kind, List<Row>> kinds = events.stream()
                .collect(Collectors.groupingBy(event -> new Kind(
                        requireNonNullElse(event.textOrNull("name"), ""),
                        subjectGroup(event.numberOrNull("subject")))));
        sql.write(ControlTable.countPruning());
        sql.write(Query.each(
                INSERT + "values (?, ?, ?, ?, ?, ?, (select prunings from control))" + MERGE,
                kinds.entrySet(),
                kind -> summary(watchId, kind.getKey(), kind.getValue())));
        List<Long> seqs = events.stream().map(event -> event.number("seq")).toList();
        sql.write(EventLog.withSeqs(sql, watchId, seqs).query("delete from events", ""));
        WaitTable.prune(sql, watchId, seqs);
    }

    private static List<@Nullable Object> summary(long watchId, Kind kind, List<Row> events) {
        var ledgers = events.stream().mapToLong(event -> event.number("ledger")).summaryStatistics();
        long lastSeq =
                events.stream().mapToLong(event -> event.number("seq")).max().orElseThrow();
        return Arrays.asList(watchId, kind.name(), kind.subjects(), lastSeq, ledgers.getMin(), ledgers.getMax());
    }

    /**
     * From the first to the last ledger in which a watch has lost an event that it stored after this seq.
     *
     * @param names of the events that count; none stands for all
     */
    public static Ranges span(Sql sql, long watchId, Collection<String> names, long afterSeq) {
        Row ends = sql.one(new Where()
                .and("watch = ? and last_seq > ?", watchId, afterSeq)
                .ifAny("name", names.contains(Observation.OTHER_CALLS) ? List.of() : names)
                .query(
                        "select coalesce(min(first_ledger), 1) as first, coalesce(max(last_ledger), 0) as last from pruned_events",
                        ""));
        return Ranges.of(ends.number("first"), ends.number("last"));
    }

    /** The end of the {@link #span}, or 0. */
    public static long lastLedger(Sql sql, long watchId, Collection<String> names, long afterSeq) {
        Ranges span = span(sql, watchId, names, afterSeq);
        return span.isEmpty() ? 0 : span.last();
    }

    /** A watch that takes over another's members lacks the events that the other has lost. */
    public static Query handOn(long watchId, long heir) {
        return Query.of(
                INSERT
                        + "select ?, name, subjects, last_seq, first_ledger, last_ledger, pruning from pruned_events where watch = ?"
                        + MERGE,
                heir,
                watchId);
    }

    /** @param subject from {@link StoredEvent#subjectOf} */
    public static int subjectGroup(@Nullable Long subject) {
        return subject == null ? -1 : Math.floorMod(subject, StoredEvent.SUBJECT_GROUPS);
    }
}
