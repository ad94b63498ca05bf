package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Lists;
import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.coverage.MissingTable;
import io.sorobanrelay.coverage.Need;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The members of groups. One that joins behind its group's position lacks the ledgers up to there. Those that are news are read by a
 * catch-up, a row of {@code contracts} that lasts until it arrives, and the rest are missing. Write only with the control row locked.
 */
public final class MemberTable {
    static final int BATCH = 10_000;

    private MemberTable() {}

    /** @param cohort the group's revision when it joined, by which a catch-up finds it */
    record Member(String address, @Nullable Long discoveredAt, long cohort) {}

    /** The contracts that have been discovered for a group, each with the ledger that named it. */
    public static Map<String, Long> discovered(Sql sql, String watchId) {
        Map<String, Long> all = new HashMap<>();
        each(sql, watchId, true, member -> all.put(member.address(), requireNonNull(member.discoveredAt())));
        return all;
    }

    /** Those whose cohort is in this range, both ends included. */
    public static Members cohorts(Sql sql, Watch watch, long first, long last) {
        Set<String> listed = new HashSet<>();
        Map<String, Long> discovered = new HashMap<>();
        each(sql, watch.id(), false, member -> {
            if (member.cohort() >= first && member.cohort() <= last) {
                listed.add(member.address());
            }
        });
        each(sql, watch.id(), true, member -> {
            if (member.cohort() >= first && member.cohort() <= last) {
                discovered.put(member.address(), requireNonNull(member.discoveredAt()));
            }
        });
        return new Members(watch, listed, discovered);
    }

    static List<Member> all(Sql sql, String watchId, boolean discovered) {
        List<Member> all = new ArrayList<>();
        each(sql, watchId, discovered, all::add);
        return all;
    }

    /** Whether some of its members are yet to be read through ledgers that are news. */
    public static boolean awaitsNews(Sql sql, String watchId) {
        return !sql.read(catchUpsOf(watchId)).isEmpty();
    }

    /** Those members, each cohort with the first ledger that its catch-up has yet to read. */
    public static Map<Members, Long> awaitingNews(Sql sql, Watch watch) {
        return sql.read(catchUpsOf(watch.id())).stream()
                .collect(Collectors.toMap(
                        row -> cohorts(sql, watch, row.number("cohort"), row.number("cohort")),
                        row -> WatchTable.state(row).position().readThrough() == null
                                ? row.number("announce_from")
                                : WatchTable.state(row).position().firstUnread()));
    }

    static Query catchUpsOf(String watchId) {
        return Query.of("select * from contracts where catches_up = ?", watchId);
    }

    public static Query adopted(String watchId, long cohort) {
        return Query.of("update contracts set adopted_cohort = ? where contract_id = ?", cohort, watchId);
    }

    /** After another watch's members have joined it. */
    static Query inherited(String watchId, long cohort, String rule) {
        return Query.of("""
                update contracts set revision = ?, discovery = ?, listed_with = null, adopted_cohort = 0, decoded_with = null,
                discovered_count = (select count(*) from watch_members where watch = ? and discovered) where contract_id = ?""", cohort, rule, watchId, watchId);
    }

    static void join(Sql transaction, Watch watch, List<Member> members, long cohort) {
        Lists.batches(members, BATCH).forEach(some -> transaction.write(insert(transaction, watch, some, cohort)));
    }

    static Member member(Row row) {
        return new Member(row.text("address"), row.numberOrNull("from_ledger"), row.number("cohort"));
    }

    private static void each(Sql sql, String watchId, boolean discovered, Consumer<Member> visitor) {
        String next =
                "select * from watch_members where watch = ? and discovered = ? and address > ? order by address limit ?";
        for (String after = ""; ; ) {
            List<Row> rows = sql.read(Query.of(next, watchId, discovered, after, BATCH));
            rows.forEach(row -> visitor.accept(member(row)));
            if (rows.size() < BATCH) {
                return;
            }
            after = rows.get(BATCH - 1).text("address");
        }
    }

    /**
     * Brings the stored list up to the definition's. What is added gets its history from the watch's start ledger.
     *
     * @param startsCold whether the watch itself is yet to read that
     */
    public static void list(Sql transaction, Watch watch, boolean startsCold) {
        Row row = WatchTable.row(transaction, watch.id());
        String digest = watch.listDigest();
        if (digest.equals(row.textOrNull("listed_with"))) {
            return;
        }
        Set<String> added = new HashSet<>(watch.scope().listed());
        List<List<@Nullable Object>> removed = new ArrayList<>();
        each(transaction, watch.id(), false, member -> {
            if (!added.remove(member.address())) {
                removed.add(Arrays.asList(watch.id(), false, member.address()));
            }
        });
        transaction.write(
                new Query("delete from watch_members where watch = ? and discovered = ? and address = ?", removed));
        long cohort = row.number("revision") + 1;
        join(
                transaction,
                watch,
                added.stream()
                        .sorted()
                        .map(address -> new Member(address, null, cohort))
                        .toList(),
                cohort);
        Long start = watch.startLedger();
        if (start != null && !added.isEmpty() && !startsCold) {
            catchUps(transaction, WatchTable.state(row), cohort, start, Long.MAX_VALUE)
                    .forEach(transaction::write);
        }
        transaction.write(Query.of(
                "update contracts set listed_with = ?, revision = ? where contract_id = ?",
                digest,
                cohort,
                watch.id()));
    }

    static Query insert(Sql sql, Watch watch, List<Member> members, long cohort) {
        return new BulkWrite<Member>("watch_members")
                .column("watch", "text", member -> watch.id())
                .column("discovered", "boolean", member -> member.discoveredAt() != null)
                .column("address", "text", Member::address)
                .column("from_ledger", "bigint", Member::discoveredAt)
                .column("cohort", "bigint", member -> cohort)
                .query(sql.dialect(), members, "");
    }

    /** History and news are read apart, since the group waits for the news alone. */
    static List<Query> catchUps(Sql transaction, WatchState group, long cohort, long from, long liveFrom) {
        EventId read = readThrough(group);
        long live = Math.max(from, liveFrom);
        List<Query> rows = new ArrayList<>(MissingTable.add(
                transaction,
                group.watchId(),
                Need.Cohorts.only(cohort),
                Ranges.of(from, Math.min(live - 1, read.ledger()))));
        if (live <= read.ledger()) {
            rows.add(Query.of(
                    "insert into contracts (contract_id, catches_up, cohort, start_ledger, through, announce_from) values (?, ?, ?, ?, ?, ?)",
                    group.watchId() + "#" + cohort,
                    group.watchId(),
                    cohort,
                    live,
                    read.toString(),
                    live));
        }
        return rows;
    }

    static EventId readThrough(WatchState group) {
        return requireNonNullElse(
                group.position().readThrough(), EventId.endOf(requireNonNullElse(group.chainLedger(), 0L)));
    }

    public static Query caughtUp(Track track) {
        return Query.of("delete from contracts where contract_id = ?", track.id());
    }

    static void forget(Sql transaction, String watchId) {
        transaction.write(Query.of("delete from watch_members where watch = ?", watchId));
        transaction.write(Query.of("delete from contracts where catches_up = ?", watchId));
    }
}
