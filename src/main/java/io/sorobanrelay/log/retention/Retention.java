package io.sorobanrelay.log.retention;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.KnownValues;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.Fold;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Deletes events past EVENT_RETENTION_DAYS, and nothing else. The high-water marks and derived state stay, so nothing is announced
 * again. It takes each watch's events in chain order, and stops at the first that is too young or that some {@link Reader} has yet to have.
 */
public final class Retention {
    public static final SettingGroup SETTINGS = new SettingGroup("Storage");

    public static final Setting<Integer> RETENTION_DAYS = SETTINGS.declare(
                    "EVENT_RETENTION_DAYS",
                    Parsers.count(0),
                    "Delete events this many days after their ledger closed. 0 keeps them all.")
            .byDefault(0);

    /** In one transaction, so that a page never waits long for the lock. */
    private static final int BATCH = 5000;

    private static final int BATCHES_IN_A_TURN = 10;
    private static final Duration EVERY = Duration.ofMinutes(10);

    /** A failed event is kept until it is dealt with. One with no id is its own guard against repeats. */
    private static final String SELECT = "select " + PrunedEvents.COLUMNS + """
            , place, closed_at, odd_id like 'v2:%' or closed_at is null
              or (select 1 from failed_events f where f.watch = events.watch and f.seq = events.seq) is not null as kept
            from events""";

    private final int days;
    private final Writer writer;
    private final Ops ops;
    private Moment notBefore = Moment.LONG_AGO;

    /** The watches that the pass under way has yet to go through. */
    private final Deque<Long> pending = new ArrayDeque<>();

    /** How far this pass has come in the current watch, so that events which must be kept are skipped only once. */
    private Place after = new Place(0, "");

    public Retention(Config config, Writer writer, Ops ops) {
        this.days = config.get(RETENTION_DAYS);
        this.writer = writer;
        this.ops = ops;
    }

    /** History before this ledger is not wanted; 0 when all is. Days are counted at the pace of the RPC's ledgers. */
    public static long horizon(Config config, LedgerWindow rpc) {
        int days = config.get(RETENTION_DAYS);
        return days == 0 ? 0 : rpc.ledgerAgo(Duration.ofDays(days));
    }

    public void prune() {
        if (days > 0 && pending.isEmpty() && !ops.moment().isBefore(notBefore)) {
            pending.addAll(WatchTable.ids(writer.database()).values());
            notBefore = ops.moment().plus(EVERY);
        }
        Instant cutOff = ops.now().minus(Duration.ofDays(days));
        for (int batches = 0; batches < BATCHES_IN_A_TURN && !pending.isEmpty(); ) {
            long watchId = pending.element();
            boolean beginsOld = next(writer.database(), watchId, 1).stream().anyMatch(row -> isOld(row, cutOff));
            batches += beginsOld ? 1 : 0;
            Optional<Place> reached = beginsOld ? writer.get(sql -> pruneSome(sql, watchId, cutOff)) : Optional.empty();
            after = reached.orElse(new Place(0, ""));
            if (reached.isEmpty()) {
                pending.remove();
            }
        }
    }

    private List<Row> next(Sql sql, long watchId, int limit) {
        return sql.read(after.past(EventLog.of(watchId), "ledger", true)
                .query(SELECT, "order by ledger, place limit ?", limit));
    }

    private static boolean isOld(Row event, Instant cutOff) {
        return requireNonNullElse(event.instantOrNull("closed_at"), Instant.EPOCH)
                .isBefore(cutOff);
    }

    /** Gives where to go on, if there may be more. */
    private Optional<Place> pruneSome(Locked sql, long watchId, Instant cutOff) {
        List<TableState> tables = TableStates.of(sql, watchId);
        long slowest = Readers.slowest(sql, watchId, ops.now());
        long unread = firstUnread(sql, watchId, tables);
        List<Row> old = next(sql, watchId, BATCH).stream()
                .takeWhile(event -> event.flag("kept")
                        ? isOld(event, cutOff)
                        : isOld(event, cutOff) && event.number("seq") <= slowest && event.number("ledger") < unread)
                .toList();
        // The table of a fixed entry or a getter can then always be built again.
        Set<EventId> current = old.isEmpty()
                ? Set.of()
                : KnownValues.current(
                        sql,
                        watchId,
                        old.get(0).number("ledger"),
                        old.get(old.size() - 1).number("ledger"));
        List<Row> gone = old.stream()
                .filter(event -> !event.flag("kept")
                        && !current.contains(Place.id(event.number("ledger"), event.number("place"))))
                .toList();
        if (!gone.isEmpty()) {
            PrunedEvents.delete(sql, watchId, gone);
            List<Long> all = gone.stream().map(event -> event.number("seq")).toList();
            tables.stream()
                    .map(TableState::relation)
                    .filter(relation -> relation.isMade() && !relation.isDeclared())
                    .forEach(relation -> Fold.delete(sql, relation, all));
        }
        return old.size() < BATCH
                ? Optional.empty()
                : Optional.of(old.get(BATCH - 1))
                        .map(last -> new Place(last.number("ledger"), "last", last.number("place")));
    }

    /** A table assumes that it has counted every event of a pruned ledger. So no ledger may be pruned until it has been read in full. */
    private static long firstUnread(Sql sql, long watchId, List<TableState> tables) {
        if (tables.stream()
                .noneMatch(state -> state.reader().kind() == Reader.Kind.TABLE
                        && !state.reader().isSetAside())) {
            return Long.MAX_VALUE;
        }
        return MissingTable.wanted(sql).stream()
                .filter(need -> need.watchId() == watchId && need.purpose() != Need.Purpose.NAMES)
                .mapToLong(need -> need.ledgers().first())
                .reduce(new Position.After(WatchTable.get(sql, watchId).readThrough()).firstUnread(), Math::min);
    }
}
