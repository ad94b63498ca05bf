package io.sorobanrelay.ingest.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One watch's part of a commit. */
public final class Share {
    private final Track track;
    private final StoredWatch row;
    final List<Entry> entries;

    /** Each entry's standing in the log. Entries that are read only to discover contracts have none. */
    final Map<Entry, Standing> standings = new LinkedHashMap<>();

    private @Nullable Span span;

    /** By seq, the facts that each event lacked when it could first have been announced. */
    Map<Long, Set<String>> lacked = Map.of();

    /** Each entry that is heard as if it lacked a fact, because earlier events that did are still to be heard. */
    final Map<Entry, DecodedEvent> heldBack = new HashMap<>();

    /** Whether an entry was stored before, and what this commit does with it. */
    static final class Standing {
        /** The event's stored row from before this commit. Null for a new event. */
        @Nullable
        StoredEvent before;

        /** Its row as it is to be. */
        StoredEvent row;

        @Nullable
        Failure failure;

        /** Whether it is to be applied and announced now, which happens once. */
        boolean fresh;

        Standing(@Nullable StoredEvent before, StoredEvent row) {
            this.before = before;
            this.row = row;
        }
    }

    /** The part of the chain that a live share covers, by which its alerts tell the time. */
    public record Span(Position from, EventPage page) {}

    Share(Track track, StoredWatch row, List<Entry> entries) {
        this.track = track;
        this.row = row;
        this.entries = new ArrayList<>(entries);
    }

    public Track track() {
        return track;
    }

    /** As it was when the transaction began. */
    public StoredWatch row() {
        return row;
    }

    /** False if the watch's definition has been edited since the batch was prepared. */
    public boolean isCurrent() {
        return row.revision() == track.stored().revision();
    }

    public void keepOnly(Predicate<RawEvent> wanted) {
        entries.removeIf(entry -> !wanted.test(entry.raw));
    }

    public void cover(Span covered) {
        span = covered;
    }

    public @Nullable Span span() {
        return span;
    }

    /** Its events that could name contracts for a watch. */
    public Stream<DecodedEvent> naming(Watch group) {
        String event = requireNonNull(group.scope().discovery()).event();
        return entries.stream()
                .filter(entry -> event.equals(entry.row().name()))
                .map(Entry::decoded);
    }

    public List<StoredEvent> rows() {
        return rows(standing -> true);
    }

    /** The rows that are new to the log. */
    public List<StoredEvent> added() {
        return rows(standing -> standing.before == null);
    }

    List<StoredEvent> rows(Predicate<Standing> which) {
        return standings.values().stream()
                .filter(which)
                .map(standing -> standing.row)
                .toList();
    }

    public List<Entry> fresh() {
        return standings.entrySet().stream()
                .filter(one -> one.getValue().fresh)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Its events that were decoded without some facts. */
    List<WaitTable.Wait> lacking() {
        return standings.entrySet().stream()
                .filter(one -> !one.getKey().lacking.isEmpty())
                .map(one -> new WaitTable.Wait(WaitTable.ANNOUNCER, one.getValue().row, one.getKey().lacking))
                .toList();
    }

    /**
     * The event as it was first decoded, if this batch corrects that; otherwise null. The first decoding may have lacked some facts, or
     * not known that both ends of a payment are members. Rules that skipped the event then may want it now.
     */
    @Nullable
    DecodedEvent misread(Entry entry) {
        Standing standing = standings.get(entry);
        Set<String> facts = standing == null ? null : lacked.get(standing.row.seq());
        if (facts != null) {
            return requireNonNull(standing).row.decode(track.watch().schema().lacking(facts));
        }
        StoredEvent before = standing == null || standing.fresh || entry.stored != null ? null : standing.before;
        return before == null
                        || before.direction()
                                .equals(requireNonNull(standing).row.direction())
                ? null
                : before.decode(track.watch().schema());
    }

    /** Asks the log which of its events it has, and works out which are fresh. */
    void compare(Sql sql, Origin origin) {
        Origin.Kind kind = origin.kind();
        List<Entry> stored = entries.stream().filter(entry -> !entry.onlyNames).toList();
        // A stored movement's direction can have changed since it was read.
        boolean known = kind == Origin.Kind.STORED && track.watch().schema().wallets() == null;
        List<@Nullable StoredEvent> found = known
                ? List.of()
                : EventLog.find(sql, row.id(), stored.stream().map(Entry::row).toList());
        for (int i = 0; i < stored.size(); i++) {
            Entry entry = stored.get(i);
            StoredEvent before = known ? entry.stored : found.get(i);
            standings.put(
                    entry,
                    before == null
                            ? new Standing(null, entry.row())
                            : new Standing(
                                    entry.stored == null ? before : entry.stored.with(before.direction()),
                                    entry.row()
                                            .at(before.seq())
                                            .with(Wallets.joined(
                                                    before.direction(),
                                                    entry.row().direction()))));
        }
        Map<Long, Failure> failures = FailedEventTable.among(
                sql,
                row.id(),
                rows(standing -> standing.before != null).stream()
                        .map(StoredEvent::seq)
                        .toList());
        standings.forEach((entry, standing) -> {
            standing.failure = failures.get(standing.row.seq());
            standing.fresh = isFresh(origin, entry, standing);
        });
    }

    private boolean isFresh(Origin origin, Entry entry, Standing standing) {
        EventId id = entry.raw.id();
        EventId mark = row.state().highWater();
        return switch (origin.kind()) {
            // An event with no id cannot be compared with the mark.
            case LIVE -> id == null ? standing.before == null : mark == null || id.isAfter(mark);
            // `relay backfill` stores a new watch ahead of its cursor, which does the rest when it gets there.
            case LATE, HISTORY ->
                standing.before == null && row.state().position().covers(entry.raw);
            // The value has been compared with the last one that alerts saw, even if history has stored the event
            // already.
            case READ -> true;
            case STORED ->
                standing.failure != null
                        && !origin.settles()
                        && (origin.retries() || hasChanged(entry, standing.failure));
        };
    }

    /** Whether a failed event is now read otherwise than when it failed. */
    private static boolean hasChanged(Entry entry, Failure failure) {
        return entry.malformed == null
                ? failure.retryAt() == null
                : !entry.malformed.equals(failure.reason())
                        || !failure.name().equals(requireNonNullElse(entry.row().name(), ""));
    }

    /** @param ledger the last that was read without diagnostics, or 0 */
    public Query untraced(long ledger) {
        return WatchTable.noteUntraced(
                row.id(),
                ledger == 0 || track.watch().schema().observed(Observed.CALL).isEmpty() ? 0 : ledger);
    }

    /** So that what was stored behind the cursor is not news after the cursor is moved back. */
    public void raiseMark(Locked sql) {
        fresh().stream()
                .flatMap(entry -> Stream.ofNullable(entry.raw.id()))
                .max(Comparator.naturalOrder())
                .ifPresent(last -> sql.write(WatchTable.raiseMark(row.id(), last)));
    }
}
