package io.sorobanrelay.event;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The record of what retention has deleted. It never misses an event, and can take one subject for another. */
public final class PrunedEvents {
    /** What {@link #delete} needs of each event. */
    public static final String COLUMNS = "seq, contract_id, name, subject, ledger";

    private static final int SUBJECT_GROUPS = 256;
    private static final String MERGE = """
            on conflict (contract_id, name, subjects) do update set
            pruning = case when old.pruning > excluded.pruning then old.pruning else excluded.pruning end,
            last_seq = case when old.last_seq > excluded.last_seq then old.last_seq else excluded.last_seq end,
            first_ledger = case when old.first_ledger < excluded.first_ledger then old.first_ledger else excluded.first_ledger end,
            last_ledger = case when old.last_ledger > excluded.last_ledger then old.last_ledger else excluded.last_ledger end""";

    private static final String RECORD = """
            insert into pruned_events as old (contract_id, name, subjects, last_seq, first_ledger, last_ledger, pruning)
            values (?, ?, ?, ?, ?, ?, (select prunings from control))
            """ + MERGE;

    private record Kind(String contractId, String name, int subjects) {}

    private PrunedEvents() {}

    /** Deletes these events, of which there must be at least one, and records that. */
    public static List<Row> delete(Sql transaction, List<Row> events) {
        List<Long> seqs = events.stream().map(event -> event.number("seq")).toList();
        Map<Kind, List<Row>> kinds = Stream.concat(events.stream(), TakenEvents.delete(transaction, seqs).stream())
                .collect(Collectors.groupingBy(event -> new Kind(
                        event.text("contract_id"),
                        requireNonNullElse(event.textOrNull("name"), ""),
                        subjectGroup(event.textOrNull("subject")))));
        transaction.write(ControlTable.countPruning());
        transaction.write(new Query(
                RECORD,
                kinds.entrySet().stream()
                        .map(kind -> summary(kind.getKey(), kind.getValue()))
                        .toList()));
        return transaction.write(
                Query.with("delete from events where seq in (" + Query.marks(events.size()) + ")", seqs));
    }

    private static List<@Nullable Object> summary(Kind kind, List<Row> events) {
        var ledgers = events.stream().mapToLong(event -> event.number("ledger")).summaryStatistics();
        long lastSeq =
                events.stream().mapToLong(event -> event.number("seq")).max().orElseThrow();
        return Arrays.asList(
                kind.contractId(), kind.name(), kind.subjects(), lastSeq, ledgers.getMin(), ledgers.getMax());
    }

    /** The last ledger in which a watch has lost an event with one of these names, or with any if none is given; or 0. */
    public static long lastLedger(Sql sql, String watchId, Collection<String> names, long afterSeq) {
        Where lost = new Where()
                .and("contract_id = ? and last_seq > ?", watchId, afterSeq)
                .ifAny("name", names);
        return sql.read(lost.query("select coalesce(max(last_ledger), 0) as n from pruned_events", ""))
                .get(0)
                .number("n");
    }

    /** Whether an event lies among the ledgers in which both a watch and the event's contract have lost some. */
    public static Predicate<RawEvent> mayHaveDeleted(Sql sql, String watchId) {
        Map<String, Ranges> spans = new HashMap<>();
        String span =
                "select coalesce(min(first_ledger), 1) as first, coalesce(max(last_ledger), 0) as last from pruned_events where contract_id = ?";
        Function<String, Ranges> read = id -> {
            Row row = sql.read(Query.of(span, id)).get(0);
            return Ranges.of(row.number("first"), row.number("last"));
        };
        return event -> Stream.of(watchId, event.contractId())
                .allMatch(id -> spans.computeIfAbsent(id, read).contains(event.ledger()));
    }

    /** What a watch has lost, the one that takes its place has lost too. */
    public static Query handOn(String watchId, String heir) {
        return Query.of("""
                insert into pruned_events as old (contract_id, name, subjects, last_seq, first_ledger, last_ledger, pruning)
                select ?, name, subjects, last_seq, first_ledger, last_ledger, pruning from pruned_events where contract_id = ?
                """ + MERGE, heir, watchId);
    }

    /** As the table has it. Java specifies this hash, so it is fit to store. */
    public static int subjectGroup(@Nullable String subject) {
        return subject == null ? -1 : Math.floorMod(subject.hashCode(), SUBJECT_GROUPS);
    }
}
