package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.coverage.MissingTable;
import io.sorobanrelay.coverage.Need;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.PrunedEvents;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands on what is known of some addresses when one edit takes them from a watch and begins another with them: {@code id} becomes
 * {@code ids}, a group is renamed, or a pool gets a file of its own. A cold start would repeat the last messages, or miss what
 * happened while the service was stopped.
 */
public final class Succession {
    private final Sql sql;
    private final Catalog catalog;

    /** What one earlier watch leaves. */
    private record Legacy(WatchState state, boolean ended, List<MemberTable.Member> members) {}

    /** What of some members has not been read: from which ledger, and from which it is news. */
    private record Unread(long from, long liveFrom) {
        static final Unread NOTHING = new Unread(Long.MAX_VALUE, Long.MAX_VALUE);

        static Unread after(WatchState state) {
            long from = state.position().readThrough() == null
                    ? 1
                    : state.position().firstUnread();
            return new Unread(from, Math.max(from, state.announceFrom()));
        }

        Unread and(Unread other) {
            return new Unread(Math.min(from, other.from), Math.min(liveFrom, other.liveFrom));
        }
    }

    private Succession(Sql sql, Catalog catalog) {
        this.sql = sql;
        this.catalog = catalog;
    }

    /** Also records which watches are followed now. Call it before their lists are brought up to date. */
    public static void apply(Sql transaction, Catalog catalog) {
        Map<String, WatchState> before = new TreeMap<>(WatchTable.byId(
                transaction.read(Query.of("select * from contracts where followed and catches_up is null"))));
        // Factories first, since a group knows its forerunner by the factory's id.
        List<Watch> begun = catalog.watches().stream()
                .filter(watch -> !before.containsKey(watch.id()))
                .sorted(Comparator.comparing(watch -> watch.scope().discovery() != null))
                .toList();
        if (!begun.isEmpty()) {
            Succession succession = new Succession(transaction, catalog);
            List<Legacy> left = before.values().stream()
                    .map(succession::legacy)
                    .filter(legacy -> legacy.ended() || !legacy.members().isEmpty())
                    .toList();
            begun.forEach(heir -> succession.inherit(heir, left));
        }
        transaction.write(each(
                "update contracts set followed = false where contract_id = ?",
                before.keySet().stream().filter(id -> catalog.watch(id).isEmpty())));
        // While it was away its factory may have named contracts, and a group may have put its own names on its events.
        transaction.write(each(
                "update contracts set followed = true, discovered_with = null, decoded_with = null where contract_id = ?",
                begun.stream().map(Watch::id)));
    }

    private static Query each(String statement, Stream<String> ids) {
        return new Query(
                statement, ids.map(id -> Arrays.<@Nullable Object>asList(id)).toList());
    }

    private Legacy legacy(WatchState state) {
        String id = state.watchId();
        Optional<Watch> now = catalog.watch(id);
        Set<String> kept = now.map(watch -> watch.scope().listed()).orElse(Set.of());
        List<MemberTable.Member> listed =
                id.contains(":") ? MemberTable.all(sql, id, false) : List.of(new MemberTable.Member(id, null, 0));
        return new Legacy(
                state,
                now.isEmpty(),
                listed.stream()
                        .filter(member -> !kept.contains(member.address()))
                        .toList());
    }

    /** The part that goes to this heir, if any does. */
    private Optional<Legacy> share(Legacy legacy, Watch heir) {
        String id = legacy.state().watchId();
        if (id.startsWith(new Scope.Movements(Set.of()).key("")) != heir.scope() instanceof Scope.Movements) {
            return Optional.empty();
        }
        boolean sameRule = legacy.ended()
                && heir.scope().discovery() != null
                && WatchTable.row(sql, id).text("discovery").equals(catalog.discoveryRule(heir));
        List<MemberTable.Member> members = new ArrayList<>(legacy.members());
        members.removeIf(member -> !heir.scope().listed().contains(member.address()));
        for (MemberTable.Member found :
                legacy.ended() ? MemberTable.all(sql, id, true) : List.<MemberTable.Member>of()) {
            if (sameRule) {
                members.add(found);
            } else if (heir.scope().listed().contains(found.address())) {
                members.add(new MemberTable.Member(found.address(), null, found.cohort()));
            }
        }
        return sameRule || !members.isEmpty()
                ? Optional.of(new Legacy(legacy.state(), legacy.ended(), members))
                : Optional.empty();
    }

    /** It goes on from the furthest of them, and the members of the others catch up. */
    private void inherit(Watch heir, List<Legacy> left) {
        List<Legacy> shares = left.stream()
                .flatMap(legacy -> share(legacy, heir).stream())
                .sorted(Comparator.comparing((Legacy legacy) ->
                                requireNonNullElse(legacy.state().position().readThrough(), EventId.endOf(0)))
                        .reversed())
                .toList();
        if (shares.isEmpty()) {
            return;
        }
        WatchState state = shares.get(0).state().handedTo(heir.id());
        sql.write(WatchTable.save(sql.dialect(), List.of(state)));
        if (heir.isGroup()) {
            takeMembers(heir, state, shares);
        }
        shares.stream()
                .filter(Legacy::ended)
                .findFirst()
                .ifPresent(share -> AlertTable.handOn(sql, share.state().watchId(), heir.id()));
        boolean isFactory = catalog.watches().stream()
                .flatMap(watch -> catalog.factory(watch).stream())
                .anyMatch(factory -> factory.id().equals(heir.id()));
        Need.Cohorts everyone =
                Need.Cohorts.through(WatchTable.row(sql, heir.id()).number("revision"));
        for (Legacy share : shares) {
            String id = share.state().watchId();
            Gap.copy(sql, id, heir.id());
            MissingTable.add(sql, heir.id(), everyone, Need.ledgers(MissingTable.of(sql, id)))
                    .forEach(sql::write);
            sql.write(PrunedEvents.handOn(id, heir.id()));
            sql.write(Query.of("""
                    update contracts set first_ledger = (select max(first_ledger) from contracts where contract_id in (?, ?))
                    where contract_id = ?""", id, heir.id(), heir.id()));
            FailedEventTable.handOn(
                    sql,
                    id,
                    heir.id(),
                    share.members().stream().map(MemberTable.Member::address).toList());
            sql.write(FailedEventTable.recount(id));
            if (share.ended() && isFactory) {
                sql.write(DiscoveredMembers.factoryRenamed(id, heir.id()));
            }
        }
    }

    private void takeMembers(Watch heir, WatchState state, List<Legacy> shares) {
        MemberTable.forget(sql, heir.id());
        long cohort = WatchTable.row(sql, heir.id()).number("revision");
        Set<List<Object>> taken = new HashSet<>();
        for (Legacy share : shares) {
            Unread behind =
                    share.state().position().isBefore(state.position()) ? Unread.after(share.state()) : Unread.NOTHING;
            Map<Long, Unread> catchingUp = new HashMap<>();
            sql.read(MemberTable.catchUpsOf(share.state().watchId()))
                    .forEach(row ->
                            catchingUp.merge(row.number("cohort"), Unread.after(WatchTable.state(row)), Unread::and));
            Map<Unread, List<MemberTable.Member>> cohorts = share.members().stream()
                    .filter(member -> taken.add(List.of(member.address(), member.discoveredAt() == null)))
                    .collect(Collectors.groupingBy(
                            member -> behind.and(catchingUp.getOrDefault(member.cohort(), behind))));
            for (var same : cohorts.entrySet()) {
                MemberTable.join(sql, heir, same.getValue(), ++cohort);
                MemberTable.catchUps(
                                sql,
                                state,
                                cohort,
                                same.getKey().from(),
                                same.getKey().liveFrom())
                        .forEach(sql::write);
            }
        }
        sql.write(MemberTable.inherited(heir.id(), cohort, catalog.discoveryRule(heir)));
    }
}
