package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.coverage.MissingTable;
import io.sorobanrelay.coverage.Need;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The members of groups. One that joins behind its group's position lacks the ledgers up to there. Those that are news are read by a
 * catch-up, a row of {@code contracts} that lasts until it arrives, and the rest are missing. Write only with the control row locked.
 */
public final class MemberTable {
    private static final int BATCH = 10_000;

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

    /** So that what it has named is not forgotten, as it would be for another factory. */
    static Query factoryRenamed(String from, String to) {
        return Query.of(
                "update contracts set discovery = ? || substr(discovery, ?) where substr(discovery, 1, ?) = ?",
                to,
                from.length() + 1,
                from.length() + 1,
                from + " ");
    }

    static void join(Sql transaction, Watch watch, List<Member> members, long cohort) {
        for (int from = 0; from < members.size(); from += BATCH) {
            transaction.write(
                    insert(transaction, watch, members.subList(from, Math.min(members.size(), from + BATCH)), cohort));
        }
    }

    private static Member member(Row row) {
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

    /** Forgets what another rule has discovered. */
    public static void discoverBy(Sql transaction, Watch watch, String rule) {
        String change =
                "update contracts set discovery = ?, discovered_with = null, discovered_count = 0 where contract_id = ? and discovery <> ? returning 1";
        if (!transaction.write(Query.of(change, rule, watch.id(), rule)).isEmpty()) {
            transaction.write(
                    Query.of("delete from watch_members where watch = ? and discovered = ?", watch.id(), true));
        }
    }

    /**
     * What adds those of the contracts that are new to the group, and goes further back for those that are named earlier than they
     * were. It only reads.
     *
     * @param state the group's, as it will be when these commit
     * @param named each contract with the ledger that named it
     * @param liveFrom the ledger from which their events are news
     */
    public static List<Query> discover(
            Sql transaction, Watch group, WatchState state, Map<String, Long> named, long liveFrom) {
        Map<String, Long> fresh = new TreeMap<>(named);
        List<Member> earlier = new ArrayList<>();
        List<String> addresses = List.copyOf(named.keySet());
        for (int from = 0; from < addresses.size(); from += BATCH) {
            Object[] some = addresses
                    .subList(from, Math.min(addresses.size(), from + BATCH))
                    .toArray();
            Where known = new Where()
                    .and("watch = ? and discovered = ?", group.id(), true)
                    .and("address in (" + Query.marks(some.length) + ")", some);
            for (Row row : transaction.read(known.query("select * from watch_members", ""))) {
                Member member = member(row);
                if (requireNonNull(fresh.remove(member.address())) < requireNonNull(member.discoveredAt())) {
                    earlier.add(member);
                }
            }
        }
        if (fresh.isEmpty() && earlier.isEmpty()) {
            return List.of();
        }
        long cohort = WatchTable.row(transaction, group.id()).number("revision") + 1;
        List<Query> writes = new ArrayList<>(goBack(transaction, state, earlier, named));
        if (!fresh.isEmpty()) {
            writes.addAll(catchUps(transaction, state, cohort, Collections.min(fresh.values()), liveFrom));
        }
        writes.add(insert(
                transaction,
                group,
                fresh.entrySet().stream()
                        .map(one -> new Member(one.getKey(), one.getValue(), cohort))
                        .toList(),
                cohort));
        writes.add(Query.of(
                "update contracts set revision = ?, discovered_count = discovered_count + ? where contract_id = ?",
                cohort,
                fresh.size(),
                group.id()));
        return writes;
    }

    private static List<Query> goBack(
            Sql transaction, WatchState group, List<Member> members, Map<String, Long> named) {
        if (members.isEmpty()) {
            return List.of();
        }
        ToLongFunction<Member> from = member -> requireNonNull(named.get(member.address()));
        List<Query> writes = new ArrayList<>(MissingTable.add(
                transaction,
                group.watchId(),
                members.stream()
                        .map(member -> Need.Cohorts.only(member.cohort()))
                        .reduce(Need.Cohorts::spanning)
                        .orElseThrow(),
                Ranges.union(members.stream()
                                .map(member ->
                                        Ranges.of(from.applyAsLong(member), requireNonNull(member.discoveredAt()) - 1)))
                        .within(0, readThrough(group).ledger())));
        writes.add(new Query(
                "update watch_members set from_ledger = ? where watch = ? and discovered = ? and address = ?",
                members.stream()
                        .map(member -> Arrays.<@Nullable Object>asList(
                                from.applyAsLong(member), group.watchId(), true, member.address()))
                        .toList()));
        return writes;
    }

    /** Notes that the stored events have been searched, as this fingerprint reads them. No row comes back if the rule has changed. */
    public static Query searched(String watchId, String rule, String fingerprint) {
        return Query.of(
                "update contracts set discovered_with = ? where contract_id = ? and discovery = ? returning 1",
                fingerprint,
                watchId,
                rule);
    }

    private static Query insert(Sql sql, Watch watch, List<Member> members, long cohort) {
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

    private static EventId readThrough(WatchState group) {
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
