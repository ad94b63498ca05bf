package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.state.Entries;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.KnownValues;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Asks the chain for the entries that no ledger may tell of: one with a fixed key at the start and after a gap, and a temporary one when its
 * time is up, since expiry leaves no trace. All the watches share one request in a turn.
 */
public final class EntryPoller {
    private static final String WHAT = "contracts' storage";
    private static final int AT_THE_TIP = 2;

    /** Ledgers that are about to be read may tell of the change itself. A reading waits this long for them. */
    private static final Duration WAIT_FOR_LEDGERS = Duration.ofMinutes(1);

    private final RpcTransport rpc;
    private final Writer writer;
    private final Sql sql;
    private final Supplier<Map<Long, Track>> tracks;
    private final Sightings sightings;
    private final Troubles troubles;
    private final Ops ops;
    private final Map<Long, Asked> asked = new HashMap<>();
    private final Map<Long, Moment> waitingSince = new HashMap<>();

    /** @param since all that calls for another reading when it changes */
    private record Asked(List<Object> since, Members members, Set<String> contracts) {}

    public EntryPoller(RpcTransport rpc, Writer writer, Supplier<Map<Long, Track>> tracks, Ops ops) {
        this.rpc = rpc;
        this.writer = writer;
        this.sql = writer.database();
        this.tracks = tracks;
        this.sightings = new Sightings(sql, ops);
        this.troubles = new Troubles(Fault.ENTRIES, ops);
        this.ops = ops;
    }

    public List<Batch> poll() {
        Map<Long, Track> having = new LinkedHashMap<>(tracks.get());
        having.values()
                .removeIf(track ->
                        track.watch().schema().observed(Observed.STORAGE).isEmpty());
        asked.keySet().retainAll(having.keySet());
        waitingSince.keySet().retainAll(having.keySet());
        if (!having.isEmpty() && !troubles.holdsBack(WHAT)) {
            read(due(having));
        }
        troubles.report(any -> !having.isEmpty());
        return sightings.due(having);
    }

    private Map<Long, List<KnownValues.Known>> due(Map<Long, Track> having) {

        Set<Long> withDue = KnownValues.watchesWithDue(sql);
        Map<String, WatchProgress> progress = Map.of();
        Map<Long, List<KnownValues.Known>> due = new HashMap<>();
        int room = Entries.MAX_KEYS;
        for (StoredWatch row : WatchTable.byId(sql, having.keySet()).values()) {
            Track track = requireNonNull(having.get(row.id()));
            if ((want(track, List.of(track.stored().revision(), row.jumps())) || withDue.contains(row.id()))
                    && room > 0
                    && !sightings.waitsFor(row.id())) {
                boolean isBehind = requireNonNullElse(row.state().scanLag(), Long.MAX_VALUE) > AT_THE_TIP
                        || MissingTable.hasLateNews(sql, row.id());
                progress = progress.isEmpty() ? WatchProgress.byKey(sql.read(WatchTable.progress())) : progress;
                if (waits(
                        row.id(),
                        isBehind
                                || Optional.ofNullable(progress.get(row.key()))
                                        .filter(read -> read.coverage().isBeingRead(ops.now()))
                                        .isPresent())) {
                    continue;
                }
                List<KnownValues.Known> its = new ArrayList<>(
                        KnownValues.due(sql, row.id(), row.readThrough().ledger(), isBehind, room));
                Map<Boolean, List<KnownValues.Known>> wanted =
                        its.stream().collect(Collectors.partitioningBy(known -> isWanted(track, known.subject())));
                if (!requireNonNull(wanted.get(false)).isEmpty()) {
                    writer.run(locked -> requireNonNull(wanted.get(false))
                            .forEach(known -> locked.write(KnownValues.forget(row.id(), known.subject()))));
                }
                due.put(row.id(), requireNonNull(wanted.get(true)));
                room -= its.size();
            }
        }
        return due;
    }

    private boolean waits(long watchId, boolean hasLedgersToRead) {
        if (!hasLedgersToRead) {
            waitingSince.remove(watchId);
            return false;
        }
        return ops.moment()
                .isBefore(waitingSince
                        .computeIfAbsent(watchId, any -> ops.moment())
                        .plus(WAIT_FOR_LEDGERS));
    }

    private static boolean isWanted(Track track, KnownValues.Subject subject) {
        return track.members().mayWant(Observed.found(subject.contractId(), 1, subject.topics(), Xdr.VOID));
    }

    /** Makes the fixed entries of its new members due, or those of all. Says whether there were any. */
    @SuppressWarnings("ReferenceEquality") // They are read again only when they have changed.
    private boolean want(Track track, List<Object> since) {
        Asked before = asked.get(track.id());
        boolean same = before != null && before.since().equals(since);
        if (same && requireNonNull(before).members() == track.members()) {
            return false;
        }
        Set<String> contracts = track.members().contracts();
        List<List<Xdr>> keys = track.watch().schema().observed(Observed.STORAGE).stream()
                .flatMap(event -> requireNonNull(event.observation()).fixedTopics().stream())
                .toList();
        List<KnownValues.Subject> subjects = contracts.stream()
                .filter(id -> !same || !requireNonNull(before).contracts().contains(id))
                .flatMap(id -> keys.stream().map(topics -> new KnownValues.Subject(id, topics)))
                .toList();
        Lists.batches(subjects, 1000)
                .forEach(some -> writer.run(locked -> {
                    locked.write(KnownValues.want(track.id(), some));
                    locked.write(KnownValues.doubt(track.id(), some));
                }));
        asked.put(track.id(), new Asked(since, track.members(), contracts));
        return !subjects.isEmpty();
    }

    private void read(Map<Long, List<KnownValues.Known>> due) {
        List<Xdr> keys = due.values().stream()
                .flatMap(List::stream)
                .map(known -> key(known.subject()))
                .toList();
        troubles.attempt(WHAT, () -> {
            if (!keys.isEmpty()) {
                Entries entries = Entries.read(rpc, keys);
                due.forEach((watchId, its) -> its.stream()
                        .map(KnownValues.Known::subject)
                        .forEach(subject -> sightings.add(
                                watchId,
                                new Sightings.Sighting(
                                        subject,
                                        entries.value(
                                                        subject.contractId(),
                                                        subject.durability(),
                                                        subject.topics().get(2))
                                                .orElse(null),
                                        entries.ledger(),
                                        entries.get(key(subject))
                                                .map(Entries.Entry::liveUntil)
                                                .orElse(0L),
                                        ops.moment()))));
            }
        });
    }

    private static Xdr key(KnownValues.Subject subject) {
        return LedgerKeys.data(
                subject.contractId(), subject.durability(), subject.topics().get(2));
    }
}
