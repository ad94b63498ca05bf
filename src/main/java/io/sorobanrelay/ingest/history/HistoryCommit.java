package io.sorobanrelay.ingest.history;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.coverage.HistoryPace;
import io.sorobanrelay.coverage.MissingTable;
import io.sorobanrelay.coverage.Need;
import io.sorobanrelay.coverage.StretchTable;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.ingest.Membership;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.table.Fold;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.watch.DiscoveredMembers;
import io.sorobanrelay.watch.MemberTable;
import io.sorobanrelay.watch.Members;
import io.sorobanrelay.watch.Starts;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One batch of history's transaction: its events, their tables and failures, the contracts that they name, and the ledgers that are
 * then no longer missing. It touches no cursor, alert or outbox, and no projection, which follows the chain's present state.
 */
final class HistoryCommit {
    private final Pass pass;
    private final Pass.Batch batch;
    private final List<Decoded> events;

    private record Decoded(Wants.Want want, DecodedEvent event, StoredEvent row) {
        String watchId() {
            return want.watch().id();
        }
    }

    /** Decodes it, which needs no lock. */
    HistoryCommit(Pass pass, Pass.Batch batch) {
        this.pass = pass;
        this.batch = batch;
        this.events = batch.events().stream()
                .map(taken -> {
                    Watch watch = taken.want().watch();
                    DecodedEvent event = watch.schema().decode(taken.raw());
                    return new Decoded(taken.want(), event, StoredEvent.of(event, watch.isGroup() ? watch.id() : null));
                })
                .toList();
    }

    /** Says whether it wrote them. It does not once another reader has the stretches, or a definition has changed. */
    boolean write(Sql sql, Instant now) {
        ControlTable.lock(sql);
        List<Wants.Want> wants = pass.wants.all();
        Map<String, Row> rows =
                sql
                        .read(WatchTable.select(wants.stream()
                                .map(want -> want.watch().id())
                                .distinct()
                                .toList()))
                        .stream()
                        .collect(Collectors.toMap(row -> row.text("contract_id"), row -> row));
        if (!StretchTable.hold(sql, pass.claim, pass.error)
                || !wants.stream()
                        .allMatch(want ->
                                WatchTable.isInForce(rows.get(want.watch().id()), want.digest()))) {
            return false;
        }
        MissingTable.read(
                sql,
                wants.stream()
                        .map(want -> want.need().with(want.need().ledgers().within(batch.ledgers())))
                        .toList());
        if (!batch.ledgers().isEmpty()) {
            HistoryPace.record(
                    sql, batch.ledgers().size(), batch.took(), pass.source instanceof LedgerSource.OfLake, now);
        }
        List<Decoded> stored = withoutNews(sql);
        if (!stored.isEmpty()) {
            List<StoredEvent> numbered =
                    StoredEvent.numbered(stored, Decoded::row, ControlTable.reserve(sql, stored.size()));
            sql.write(EventTable.insert(sql, numbered));
            sql.write(TakenEvents.insert(sql.dialect(), numbered));
        }
        stored.stream()
                .collect(Collectors.groupingBy(Decoded::watchId))
                .forEach((id, its) -> derive(sql, WatchTable.state(requireNonNull(rows.get(id))), its, now));
        return true;
    }

    /** An event that a group had taken would no longer be news to the catch-up that is about to read it. */
    private List<Decoded> withoutNews(Sql sql) {
        Map<String, Map<Members, Long>> awaited = new HashMap<>();
        return events.stream()
                .filter(one -> !one.want().watch().isGroup()
                        || awaited
                                .computeIfAbsent(
                                        one.watchId(),
                                        any -> MemberTable.awaitingNews(
                                                sql, one.want().watch()))
                                .entrySet()
                                .stream()
                                .noneMatch(news -> one.event().raw().ledger() >= news.getValue()
                                        && news.getKey().includes(one.event().raw())))
                .toList();
    }

    private static void derive(Sql sql, WatchState state, List<Decoded> its, Instant now) {
        Wants.Want want = its.get(0).want();
        Map<String, DecodedEvent> byKey = new LinkedHashMap<>();
        its.forEach(one -> byKey.put(one.event().raw().globalKey(), one.event()));
        Changes changes = new Changes(want.watch().tables());
        byKey.values().forEach(changes::add);
        Fold.stored(sql, want.watch().tabled(), changes);
        TableStates.noteUncounted(sql, want.watch().tabled(), byKey.values());
        // `relay backfill` stores a new watch ahead of its cursor, which does the rest when it gets there.
        Map<Boolean, List<DecodedEvent>> byCursor = byKey.values().stream()
                .collect(Collectors.partitioningBy(event -> state.position().covers(event.raw())));
        List<DecodedEvent> passed = requireNonNull(byCursor.get(true));
        passed.stream()
                .flatMap(event -> Stream.ofNullable(event.raw().id()))
                .max(Comparator.naturalOrder())
                .ifPresent(last -> sql.write(WatchTable.raiseMark(state.watchId(), last)));
        recordFailures(sql, state.watchId(), passed, now);
        for (Watch group : want.discoverers()) {
            discover(sql, group, passed, Long.MAX_VALUE);
            discover(sql, group, requireNonNull(byCursor.get(false)), state.announceFrom());
        }
    }

    private static void discover(Sql sql, Watch group, List<DecodedEvent> events, long liveFrom) {
        Membership.Named named = new Membership.Named();
        events.forEach(event -> named.add(group, event));
        WatchState state = WatchTable.state(WatchTable.row(sql, group.id()));
        List<Query> writes = DiscoveredMembers.discover(sql, group, state, named.ledgers, liveFrom);
        writes.forEach(sql::write);
        if (!writes.isEmpty()) {
            Starts.storeAhead(sql, group.id(), Need.Cohorts::only);
        }
    }

    private static void recordFailures(Sql sql, String watchId, List<DecodedEvent> events, Instant now) {
        List<FailedEventTable.Failure> failures = events.stream()
                .flatMap(event -> Stream.ofNullable(FailedEventTable.Failure.of(watchId, event, null, 1, now)))
                .map(FailedEventTable.Failure::asHistory)
                .collect(Collectors.toCollection(ArrayList::new));
        if (!failures.isEmpty()) {
            Set<String> listed = FailedEventTable.histories(
                            sql,
                            watchId,
                            failures.stream()
                                    .map(FailedEventTable.Failure::event)
                                    .toList())
                    .keySet();
            failures.removeIf(failure -> listed.contains(failure.event().globalKey()));
            sql.write(FailedEventTable.record(sql.dialect(), failures, now));
            sql.write(FailedEventTable.counted(Map.of(watchId, (long) failures.size())));
        }
    }
}
