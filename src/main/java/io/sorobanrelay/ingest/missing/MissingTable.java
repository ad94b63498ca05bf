package io.sorobanrelay.ingest.missing;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ledgers that watches have not read. */
public final class MissingTable {
    /** Past this, a watch's needs of history become one. It asks for more than is missing, which costs only reading. */
    private static final int MOST_NEEDS = 32;

    private MissingTable() {}

    public static void add(Locked sql, Need need) {
        if (need.ledgers().isEmpty()) {
            return;
        }
        if (!need.isLate()) {
            merge(sql, of(sql, need.watchId()));
            sql.write(StretchTable.cover(need.ledgers()));
        }
        sql.write(insert(List.of(need)));
    }

    /** Not while there is late news, which a wider need could store as history before it was announced. */
    private static void merge(Locked sql, List<Need> known) {
        List<Need> history = known.stream()
                .filter(need -> need.purpose() == Need.Purpose.HISTORY)
                .toList();
        if (history.size() >= MOST_NEEDS && known.stream().noneMatch(Need::isLate)) {
            Need.Cohorts all = history.stream()
                    .map(Need::cohorts)
                    .reduce(Need.Cohorts::spanning)
                    .orElseThrow();
            sql.write(delete(history));
            sql.write(insert(List.of(Need.history(history.get(0).watchId(), all, Need.ledgers(history)))));
        }
    }

    /** Whether they are wanted or not. */
    public static List<Need> of(Sql sql, long watchId) {
        return needs(sql.read(Query.of("select *, 0 as wanted_from from missing where watch = ?", watchId)));
    }

    /** What is to be read, for every watch that is followed. */
    public static List<Need> wanted(Sql sql) {
        return needs(
                sql.read(
                        Query.of(
                                "select m.*, wanted_from from missing m join watches on id = watch where left_at is null and to_ledger >= wanted_from")));
    }

    public static boolean hasLateNews(Sql sql, long watchId) {
        return wanted(sql).stream().anyMatch(need -> need.watchId() == watchId && need.isLate());
    }

    /** Takes each need's ledgers from what is stored under its id. */
    public static void remove(Locked sql, List<Need> read) {
        Map<String, Ranges> done = read.stream().collect(Collectors.toMap(MissingTable::key, Need::ledgers));
        Where theirs = new Where().ifAny("need", read.stream().map(Need::id).toList());
        List<Need> stored = read.isEmpty()
                ? List.of()
                : needs(sql.read(theirs.query("select *, 0 as wanted_from from missing", "")));
        sql.write(delete(stored));
        sql.write(insert(stored.stream()
                .map(need -> need.with(need.ledgers().minus(done.getOrDefault(key(need), Ranges.NONE))))
                .toList()));
    }

    /** Late news that the RPC has dropped becomes history, as a watch's own ledgers do when they expire unread. */
    public static void expire(Locked sql, List<Need> late, long floor) {
        List<Need> gone = late.stream()
                .map(need -> need.with(need.ledgers().below(floor)))
                .toList();
        remove(sql, gone);
        gone.forEach(need -> add(sql, Need.history(need.watchId(), need.cohorts(), need.ledgers())));
    }

    public static Query forget(long watchId) {
        return Query.of("delete from missing where watch = ?", watchId);
    }

    /** Deletes the needs of later cohorts whose members have all left. Each member keeps its own note of what it lacks, in case it returns. */
    public static Query forgetAbandoned(long watchId) {
        return Query.of("""
                delete from missing where watch = ? and first_cohort > 0 and not exists (
                  select 1 from members m where m.watch = missing.watch and cohort between first_cohort and last_cohort and left_at is null)""", watchId);
    }

    private static String key(Need need) {
        return need.watchId() + " " + need.id();
    }

    private static List<Need> needs(List<Row> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> List.of(row.number("watch"), row.text("need"))))
                .values()
                .stream()
                .map(its -> need(its.get(0), its))
                .toList();
    }

    private static Need need(Row first, List<Row> ranges) {
        return new Need(
                first.text("need"),
                first.number("watch"),
                Need.Purpose.valueOf(first.text("purpose")),
                new Need.Cohorts(first.number("first_cohort"), first.number("last_cohort")),
                Ranges.union(ranges.stream().map(row -> Ranges.of(row.number("from_ledger"), row.number("to_ledger"))))
                        .from(first.number("wanted_from")),
                EventId.parse(first.textOrNull("heard")),
                first.instant("since"));
    }

    private static Query delete(List<Need> needs) {
        return Query.each(
                "delete from missing where watch = ? and need = ?",
                needs,
                need -> Arrays.asList(need.watchId(), need.id()));
    }

    private static Query insert(List<Need> needs) {
        return new Query(
                "insert into missing values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                needs.stream()
                        .flatMap(need -> need.ledgers().all().stream()
                                .map(range -> Arrays.<@Nullable Object>asList(
                                        need.watchId(),
                                        need.id(),
                                        need.purpose().name(),
                                        need.cohorts().first(),
                                        need.cohorts().last(),
                                        range.from(),
                                        range.to(),
                                        Objects.toString(need.heard(), ""),
                                        need.since())))
                        .toList());
    }
}
