package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The rows of {@code members}. {@link Absences} decides what a member lacks when it joins or leaves. */
public final class MemberTable {
    /** The rule of the members that a definition lists. */
    static final String LISTED = "";

    static final int BATCH = 5000;

    private MemberTable() {}

    /** Those that a watch has now. The database has the list that is in force, so the definition's own is taken. */
    public static Members all(Sql sql, Watch watch, StoredWatch row) {
        return members(sql, watch, row, watch.scope().listed(), row.everyone());
    }

    public static Members cohorts(Sql sql, Watch watch, StoredWatch row, Need.Cohorts cohorts) {
        Set<String> listed = new HashSet<>();
        for (List<Object> after = List.of(cohorts.first(), LISTED, ""); !after.isEmpty(); ) {
            List<Row> rows = sql.read(present(row.id(), LISTED, cohorts)
                    .and("(cohort, rule, address) > (?, ?, ?)", after.toArray())
                    .query("select cohort, address from members", "order by cohort, rule, address limit ?", BATCH));
            rows.forEach(member -> listed.add(member.text("address")));
            after = rows.size() < BATCH
                    ? List.of()
                    : List.of(
                            rows.get(BATCH - 1).number("cohort"),
                            LISTED,
                            rows.get(BATCH - 1).text("address"));
        }
        return members(sql, watch, row, listed, cohorts);
    }

    private static Members members(Sql sql, Watch watch, StoredWatch row, Set<String> listed, Need.Cohorts cohorts) {
        String rule = row.discovering().rule();
        List<Row> some = rule.isEmpty()
                ? List.of()
                : sql.read(present(row.id(), rule, cohorts)
                        .query("select address, from_ledger from members", "limit ?", Members.MOST_DISCOVERED + 1));
        return some.size() <= Members.MOST_DISCOVERED
                ? new Members(watch, listed, fromLedgers(some), null)
                : new Members(
                        watch,
                        listed,
                        Map.of(),
                        contracts -> fromLedgers(find(sql, row.id(), rule, contracts).stream()
                                .filter(member -> cohorts.has(member.number("cohort")))
                                .toList()));
    }

    private static Where present(long watchId, String rule, Need.Cohorts cohorts) {
        return new Where()
                .and(
                        "watch = ? and cohort between ? and ? and left_at is null",
                        watchId,
                        cohorts.first(),
                        cohorts.last())
                .and(Where.unindexed("rule", true) + " = ?", rule);
    }

    static Map<String, Long> fromLedgers(List<Row> members) {
        return members.stream().collect(Collectors.toMap(row -> row.text("address"), row -> row.number("from_ledger")));
    }

    static Where of(long watchId, String rule) {
        return new Where().and("watch = ? and rule = ?", watchId, rule);
    }

    /** The rows that a watch has for any of these, whether or not they have left. */
    static List<Row> find(Sql sql, long watchId, String rule, List<String> addresses) {
        return Lists.batches(addresses, BATCH).stream()
                .flatMap(
                        some -> sql
                                .read(of(watchId, rule).byKey(sql.dialect(), "select * from members", "address", some))
                                .stream())
                .toList();
    }

    /** Goes through the rows that any watch has for these. */
    static void eachAnywhere(Sql sql, Collection<String> addresses, Consumer<Row> visitor) {
        Lists.batches(List.copyOf(addresses), BATCH)
                .forEach(some -> sql.read(new Where().byKey(sql.dialect(), "select * from members", "address", some))
                        .forEach(visitor));
    }

    /** Every address that a watch has ever listed, with the time at which it left. The time is empty for a present member. */
    static Map<String, Optional<Instant>> listed(Sql sql, long watchId) {
        Map<String, Optional<Instant>> all = new HashMap<>();
        for (String after = ""; ; ) {
            List<Row> rows = sql.read(of(watchId, LISTED)
                    .and("address > ?", after)
                    .query("select address, left_at from members", "order by address limit ?", BATCH));
            rows.forEach(row -> all.put(row.text("address"), Optional.ofNullable(row.instantOrNull("left_at"))));
            if (rows.size() < BATCH) {
                return all;
            }
            after = rows.get(BATCH - 1).text("address");
        }
    }

    /** The same, for these addresses alone. */
    static Map<String, Optional<Instant>> listed(Sql sql, long watchId, List<String> addresses) {
        return find(sql, watchId, LISTED, addresses).stream()
                .collect(Collectors.toMap(
                        row -> row.text("address"), row -> Optional.ofNullable(row.instantOrNull("left_at"))));
    }

    /** @param from each address with the first ledger that is read for it */
    static Query insert(Dialect dialect, long watchId, String rule, long cohort, Map<String, Long> from) {
        return new BulkWrite<Map.Entry<String, Long>>("members")
                .column("watch", "integer", member -> (int) watchId)
                .column("rule", "text", member -> rule)
                .column("address", "text", Map.Entry::getKey)
                .column("from_ledger", "bigint", Map.Entry::getValue)
                .column("cohort", "bigint", member -> cohort)
                .fresh(dialect, List.copyOf(from.entrySet()));
    }

    /** The first ledger, from this one on, from which a member that joined after this cohort is read. */
    public static OptionalLong firstOfNewer(Sql sql, long watchId, long cohort, long from) {
        Long first = sql.one(Query.of(
                        "select min(from_ledger + 0) as first from members where watch = ? and cohort > ? and left_at is null and from_ledger >= ?",
                        watchId,
                        cohort,
                        from))
                .numberOrNull("first");
        return first == null ? OptionalLong.empty() : OptionalLong.of(first);
    }
}
