package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Lists;
import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.coverage.MissingTable;
import io.sorobanrelay.coverage.Need;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.watch.MemberTable.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Adds the contracts that a factory names to a group's members. Write only with the control row locked. */
public final class DiscoveredMembers {
    private DiscoveredMembers() {}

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

        for (List<String> some : Lists.batches(List.copyOf(named.keySet()), MemberTable.BATCH)) {
            Where known = new Where()
                    .and("watch = ? and discovered = ?", group.id(), true)
                    .in("address", some);
            for (Row row : transaction.read(known.query("select * from watch_members", ""))) {
                Member member = MemberTable.member(row);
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
            writes.addAll(MemberTable.catchUps(transaction, state, cohort, Collections.min(fresh.values()), liveFrom));
        }
        writes.add(MemberTable.insert(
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
                        .within(0, MemberTable.readThrough(group).ledger())));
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

    /** So that what it has named is not forgotten, as it would be for another factory. */
    static Query factoryRenamed(String from, String to) {
        return Query.of(
                "update contracts set discovery = ? || substr(discovery, ?) where substr(discovery, 1, ?) = ?",
                to,
                from.length() + 1,
                from.length() + 1,
                from + " ");
    }
}
