package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.batch.Origin;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.KnownValues;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableStates;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the chain has said of some entries or getters, until it can be compared with what is known. For an entry, that is once the watch's cursor has
 * come to the ledger of the answer. Before then, a difference may be a change that a page is about to tell of. It is for one thread.
 */
final class Sightings {
    /** For a cursor to come to an answer's ledger. One that takes longer is catching up or failing, and its entries stay due. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final int NEAR_LEDGERS = 20;

    private final Sql sql;
    private final Ops ops;
    private final Map<Long, List<Sighting>> waiting = new HashMap<>();
    private final Map<Long, Moment> askedInVain = new HashMap<>();

    /**
     * @param value null for an entry that does not exist
     * @param liveUntil of a temporary entry that does
     */
    record Sighting(KnownValues.Subject subject, @Nullable Xdr value, long ledger, long liveUntil, Moment at) {
        EventId id() {
            return Observed.readingId(ledger, subject.id());
        }
    }

    Sightings(Sql sql, Ops ops) {
        this.sql = sql;
        this.ops = ops;
    }

    void add(long watchId, Sighting sighting) {
        waiting.computeIfAbsent(watchId, any -> new ArrayList<>()).add(sighting);
    }

    /** Whether there is no use in asking for more of its entries yet. */
    boolean waitsFor(long watchId) {
        return waiting.containsKey(watchId)
                || ops.moment()
                        .isBefore(askedInVain
                                .getOrDefault(watchId, Moment.LONG_AGO)
                                .plus(PATIENCE));
    }

    /** A batch for each watch whose sightings can be compared now. */
    List<Batch> due(Map<Long, Track> tracks) {
        waiting.keySet().retainAll(tracks.keySet());
        askedInVain.keySet().retainAll(tracks.keySet());
        List<Batch> batches = new ArrayList<>();
        for (StoredWatch row : waiting.isEmpty()
                ? List.<StoredWatch>of()
                : WatchTable.byId(sql, waiting.keySet()).values()) {
            List<Sighting> all = requireNonNull(waiting.remove(row.id()));
            long cursor = row.state().position().readThrough() == null
                    ? 0
                    : row.state().position().firstUnread() - 1;
            Map<Boolean, List<Sighting>> early = all.stream()
                    .collect(Collectors.partitioningBy(one -> one.subject().isEntry()
                            && one.ledger() > cursor
                            && one.ledger() <= cursor + NEAR_LEDGERS
                            && ops.moment().since(one.at()).compareTo(PATIENCE) < 0));
            requireNonNull(early.get(true)).forEach(one -> add(row.id(), one));
            if (!requireNonNull(early.get(false)).isEmpty()) {
                batches.add(batch(requireNonNull(tracks.get(row.id())), row, cursor, requireNonNull(early.get(false))));
            }
        }
        return batches;
    }

    private Batch batch(Track track, StoredWatch row, long cursor, List<Sighting> sightings) {
        Map<String, KnownValues.Known> known = KnownValues.find(
                sql, row.id(), sightings.stream().map(one -> one.subject().id()).toList());
        List<Entry> events = new ArrayList<>();
        List<Query> writes = new ArrayList<>();
        WatchState state = row.state();
        Instant time = state.present(ops.now()).truncatedTo(ChronoUnit.SECONDS);
        for (Sighting one : sightings) {
            KnownValues.Subject subject = one.subject();
            KnownValues.Known last = known.getOrDefault(
                    subject.id(),
                    subject.isEntry() ? null : new KnownValues.Known(subject, null, null, null, null, true));
            if (last == null) {
                continue;
            }
            EventId since = last.event();
            if (subject.isEntry() && since != null && one.ledger() > cursor) {
                askedInVain.put(row.id(), one.at());
                continue;
            }
            Observed.Site site = new Observed.Site(subject.contractId(), one.id(), time, "");
            Long due = one.value() != null && subject.expires() ? Long.valueOf(one.liveUntil() + 1) : null;
            if (since != null && since.ledger() > one.ledger()) {
                due = subject.isEntry() ? Long.valueOf(since.ledger()) : null;
            } else if (last.past() != null && last.value() == null && one.value() == null) {
                RawEvent expiry = site.event(subject.topics(), Observed.change(last.past(), null));
                if (!lacksItsRow(track, expiry)) {
                    events.add(Entry.of(track, expiry, false));
                }
            } else if (!Objects.equals(last.value(), one.value()) && (last.fixed() || since != null)) {
                Optional<RawEvent> told = toldByHistory(row.id(), last, one.value());
                told.ifPresent(any -> writes.add(KnownValues.adopt(row.id(), subject, one.value())));
                events.add(Entry.of(
                        track,
                        told.orElseGet(() -> site.event(subject.topics(), Observed.change(last.value(), one.value()))),
                        since != null && (last.fixed() || since.ledger() >= state.announceFrom())));
            }
            writes.add(
                    due == null && !last.fixed()
                            ? KnownValues.forget(row.id(), subject)
                            : KnownValues.seen(row.id(), subject, one.id(), due));
        }
        return new Batch(new Compared(track, known, writes), events);
    }

    /** The stored change that explains a difference. It is announced in place of a second event for the same change. */
    private Optional<RawEvent> toldByHistory(long watchId, KnownValues.Known last, @Nullable Xdr value) {
        return Optional.ofNullable(last.pastEvent())
                .filter(id -> last.fixed() && (last.event() == null || id.isAfter(last.event())))
                .flatMap(id -> EventLog.at(sql, watchId, new Place(id.ledger(), id.toString())))
                .map(StoredEvent::raw)
                .filter(change -> Observed.after(change).equals(Optional.ofNullable(value)));
    }

    /** As when history has had the entry's removal too. */
    private boolean lacksItsRow(Track track, RawEvent event) {
        DecodedEvent decoded = track.watch().schema().decode(event);
        List<Table> tables = track.watch().tables().stream()
                .filter(table -> decoded.kind().equals(Observed.STORAGE.word() + "." + table.name()))
                .toList();
        Changes changes = new Changes(tables);
        changes.add(decoded);
        return tables.stream()
                .anyMatch(table -> TableStates.of(sql, track.id()).stream()
                        .anyMatch(state -> state.isCurrent(table)
                                && state.ready()
                                && state.isCaughtUp()
                                && state.relation()
                                        .find(sql, changes.keys(table))
                                        .isEmpty()));
    }

    /** @param known what the sightings were compared with. If a page has changed that meanwhile, they are dropped and stay due */
    private record Compared(Track track, Map<String, KnownValues.Known> known, List<Query> writes) implements Origin {
        @Override
        public Kind kind() {
            return Kind.READ;
        }

        @Override
        public List<Track> tracks() {
            return List.of(track);
        }

        @Override
        public boolean admit(Commit commit, Share share) {
            return share.isCurrent()
                    && KnownValues.find(commit.sql(), track.id(), known.keySet())
                            .equals(known);
        }

        @Override
        public void advance(Commit commit) {
            if (commit.isWhole()) {
                writes.forEach(commit.sql()::write);
            }
        }
    }
}
