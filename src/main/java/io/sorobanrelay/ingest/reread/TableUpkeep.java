package io.sorobanrelay.ingest.reread;

import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.view.ServedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts serving each table version once it is built, drops versions that have been out of use for long enough, and reports blocked
 * tables to health.
 */
public record TableUpkeep(Writer writer, Supplier<Map<Long, Track>> tracks, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(TableUpkeep.class);

    /** Fewer events are gone through in a moment. */
    private static final int FAR_BEHIND = 20_000;

    public void tend() {
        Sql sql = writer.database();
        Map<Long, Track> inForce = tracks.get();
        List<String> blocked = new ArrayList<>();
        Set<Long> due = new TreeSet<>();
        int building = 0;
        for (TableState state : TableStates.unsettled(sql)) {
            Track track = inForce.get(state.reader().watchId());
            if (state.blocked() && track != null) {
                track.tables().stream()
                        .filter(state::isOf)
                        .forEach(table -> blocked.add(
                                track.watch().source() + ": its table " + table.name() + " " + ServedTable.BLOCKED));
            }
            building += !state.ready()
                            && !state.reader().isSetAside()
                            && state.lastSeq() - state.reader().seq() > FAR_BEHIND
                    ? 1
                    : 0;
            if (isBuilt(sql, state) || hasExpired(sql, state, track)) {
                due.add(state.reader().watchId());
            }
        }
        due.forEach(watchId -> writer.run(locked -> settle(locked, watchId, inForce.get(watchId))));
        if (building == 0) {
            ops.faults().clear(Fault.BUILDING);
        } else {
            ops.faults()
                    .raise(
                            Fault.BUILDING,
                            "some tables or SQL views are being built from stored events, and until then they lack the newest");
        }
        ops.faults().set(Fault.TABLES, blocked);
        if (!blocked.isEmpty()) {
            ops.warnSampled(LOG, "tables", String.join("; ", blocked));
        }
    }

    public boolean hasMoreToRead(String watchKey) {
        WatchProgress progress = WatchProgress.byKey(writer.database().read(WatchTable.progress()))
                .get(watchKey);
        return progress != null && progress.hasMoreToRead();
    }

    private static boolean isBuilt(Sql sql, TableState state) {
        return !state.ready()
                && state.reader().isLive()
                && Readers.serving(sql, state.reader().watchId(), Reader.Kind.ADOPTION)
                        .isEmpty();
    }

    private boolean hasExpired(Sql sql, TableState state, @Nullable Track track) {
        return !(state.blocked() && track != null && track.tables().stream().anyMatch(state::isOf))
                && TableStates.hasExpired(sql, state, ops.now());
    }

    private void settle(Locked sql, long watchId, @Nullable Track track) {
        for (TableState state : TableStates.of(sql, watchId)) {
            if (isBuilt(sql, state)) {
                TableStates.finish(sql, state, ops.now());
                Stream.ofNullable(track)
                        .filter(its -> state.reader().kind() == Reader.Kind.TABLE)
                        .forEach(its -> LOG.info(
                                "{}: its table {} is built",
                                its.watch().source(),
                                state.reader().name()));
            } else if (hasExpired(sql, state, track)) {
                TableStates.drop(sql, state);
            }
        }
    }
}
