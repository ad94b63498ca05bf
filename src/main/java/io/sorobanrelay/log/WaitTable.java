package io.sorobanrelay.log;

import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Events that a reader got while they lacked some {@link Facts}. The reader gets them again when one of those facts arrives. */
public final class WaitTable {
    /** Stands for whatever announces a watch's events, which has no row among the readers. */
    public static final long ANNOUNCER = 0;

    /** The seq under which the events that retention has deleted are summed up. */
    private static final long PRUNED = 0;

    private static final String IS_KNOWN =
            "(exists (select 1 from tokens where contract_id = w.fact) or exists (select 1 from kept_fields k where k.fact = w.fact))";

    private WaitTable() {}

    public record Wait(long reader, StoredEvent event, Set<String> facts) {}

    /** @param ledgers in which retention has deleted events that a table waited for */
    public record Lost(long reader, Ranges ledgers) {}

    /** Has the facts asked for until they are known, whether or not any reader waits for them. */
    public static Query want(List<Wait> waits) {
        Map<List<Object>, Long> last = new HashMap<>();
        waits.forEach(wait -> wait.facts()
                .forEach(fact -> last.merge(
                        List.of(fact, wait.event().watchId()), wait.event().seq(), Math::max)));
        return Query.each(
                "insert into wanted_facts (fact, watch, seq) values (?, ?, ?) on conflict (fact, watch) do update set seq = excluded.seq where wanted_facts.seq < excluded.seq",
                last.entrySet(),
                one -> Arrays.asList(one.getKey().get(0), one.getKey().get(1), one.getValue()));
    }

    public static void add(Locked sql, List<Wait> waits) {
        sql.write(want(waits));
        sql.write(new Query(
                "insert into waits values (?, ?, ?, ?, ?, ?) on conflict do nothing",
                waits.stream()
                        .flatMap(wait -> wait.facts().stream()
                                .map(fact -> Arrays.<@Nullable Object>asList(
                                        wait.event().watchId(),
                                        wait.event().seq(),
                                        wait.reader(),
                                        fact,
                                        wait.event().raw().ledger(),
                                        wait.event().raw().ledger())))
                        .toList()));
    }

    /** Ends a reader's waits among these events, and gives the facts that each had lacked, by its seq. */
    public static Map<Long, Set<String>> take(Locked sql, long watchId, long reader, List<StoredEvent> events) {
        return sql
                .write(among(sql, watchId, events.stream().map(StoredEvent::seq).toList())
                        .and("reader + 0 = ?", reader)
                        .query("delete from waits", "returning seq, fact"))
                .stream()
                .collect(Collectors.groupingBy(
                        row -> row.number("seq"), Collectors.mapping(row -> row.text("fact"), Collectors.toSet())));
    }

    private static Where among(Sql sql, long watchId, Collection<Long> seqs) {
        return new Where().and("watch = ?", watchId).oneOf(sql.dialect(), "seq", seqs);
    }

    /** Whether retention has deleted events that waited for a fact. */
    public static boolean hasLost(Sql sql, String fact) {
        return watches(sql, fact).stream()
                .anyMatch(watch -> sql.exists(
                        Query.of("select 1 from waits where fact = ? and watch = ? and seq = ?", fact, watch, PRUNED)));
    }

    /** Those of the events that may yet have to be announced. */
    public static Set<Long> unannounced(Sql sql, long watchId, Collection<Long> seqs) {
        return seqs(sql.read(
                among(sql, watchId, seqs).and("reader + 0 = ?", ANNOUNCER).query("select seq from waits", "")));
    }

    private static Set<Long> seqs(List<Row> rows) {
        return rows.stream().map(row -> row.number("seq")).collect(Collectors.toCollection(TreeSet::new));
    }

    /** The next wanted facts in their order, each with the watches that want it. */
    public static NavigableMap<String, List<Long>> wanted(Sql sql, boolean known, String after, int limit) {
        String next = "select distinct fact from wanted_facts w where fact > ? and " + (known ? "" : "not ") + IS_KNOWN
                + " order by fact limit ?";
        return sql
                .read(Query.of("select fact, watch from wanted_facts where fact in (" + next + ")", after, limit))
                .stream()
                .collect(Collectors.groupingBy(
                        row -> row.text("fact"),
                        TreeMap::new,
                        Collectors.mapping(row -> row.number("watch"), Collectors.toList())));
    }

    /** Whether some of a watch's events name a token that has not answered. */
    public static boolean lacksTokens(Sql sql, long watchId) {
        return sql.exists(
                Query.of("select 1 from wanted_facts w where watch = ? and not " + IS_KNOWN + " limit 1", watchId));
    }

    /** The facts that are known by now, and whose events are still to be announced. */
    public static Set<String> answered(Sql sql, long watchId) {
        return sql
                .read(Query.of(
                        "select fact from wanted_facts w where watch = ? and " + IS_KNOWN
                                + " and exists (select 1 from waits where reader = ? and waits.fact = w.fact and waits.watch = w.watch)",
                        watchId,
                        ANNOUNCER))
                .stream()
                .map(row -> row.text("fact"))
                .collect(Collectors.toSet());
    }

    /** The watches that have events which wait for a fact. It steps through an index, since one watch can have millions. */
    public static List<Long> watches(Sql sql, String fact) {
        return sql.read(Query.of("""
                with recursive next (id) as (select min(watch) from waits where fact = ?
                union all select (select min(watch) from waits where fact = ? and watch > next.id) from next where id is not null)
                select id from next where id is not null""", fact, fact)).stream()
                .map(row -> row.number("id"))
                .toList();
    }

    /** The first events of a watch that wait for a fact, apart from those that only a reader which is set aside waits for. */
    public static Set<Long> due(Sql sql, String fact, long watchId, int limit) {
        return seqs(sql.read(Query.of(
                "select seq from waits where fact = ? and watch = ? and seq > ? and (select kept_until from readers where id = reader) is null order by seq limit ?",
                fact,
                watchId,
                PRUNED,
                limit)));
    }

    /** Ends the waits for a fact whose events are gone, and stops asking for it unless others remain. */
    public static List<Lost> close(Locked sql, String fact) {
        List<Lost> lost = sql
                .write(Query.of(
                        "delete from waits where fact = ? and seq = ? returning reader, from_ledger, to_ledger",
                        fact,
                        PRUNED))
                .stream()
                .map(row ->
                        new Lost(row.number("reader"), Ranges.of(row.number("from_ledger"), row.number("to_ledger"))))
                .toList();
        sql.write(Query.of(
                "delete from wanted_facts where fact = ? and not exists (select 1 from waits where fact = ?)",
                fact,
                fact));
        return lost;
    }

    /** One of the facts that a reader waits for. */
    public static Optional<String> anyOf(Sql sql, long reader) {
        return sql.read(Query.of("select fact from waits where reader = ? limit 1", reader)).stream()
                .map(row -> row.text("fact"))
                .findFirst();
    }

    /** For events that retention deletes. A token may never answer, so no wait holds retention back. */
    static void prune(Locked sql, long watchId, List<Long> seqs) {
        sql.write(among(sql, watchId, seqs)
                .and("(select kind from readers where id = reader) = 'TABLE'")
                .query(
                        "insert into waits select watch, " + PRUNED
                                + ", reader, fact, min(from_ledger), max(to_ledger) from waits",
                        """
                group by watch, reader, fact on conflict (watch, seq, reader, fact) do update set
                from_ledger = case when waits.from_ledger < excluded.from_ledger then waits.from_ledger else excluded.from_ledger end,
                to_ledger = case when waits.to_ledger > excluded.to_ledger then waits.to_ledger else excluded.to_ledger end"""));
        sql.write(among(sql, watchId, seqs).query("delete from waits", ""));
        sql.write(among(sql, watchId, seqs)
                .and(
                        "not exists (select 1 from waits where waits.fact = wanted_facts.fact and waits.watch = wanted_facts.watch)")
                .query("delete from wanted_facts", ""));
    }

    public static Query forget(long reader) {
        return Query.of("delete from waits where reader = ?", reader);
    }

    public static void forgetWatch(Locked sql, long watchId) {
        sql.write(Query.of("delete from waits where watch = ?", watchId));
        sql.write(Query.of("delete from wanted_facts where watch = ?", watchId));
    }
}
