package io.sorobanrelay.ingest.history;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.coverage.Need;
import io.sorobanrelay.ingest.ChainCheck;
import io.sorobanrelay.ingest.ColdStart;
import io.sorobanrelay.ingest.Settlement;
import io.sorobanrelay.ingest.reread.RedecodeSteps;
import io.sorobanrelay.ingest.reread.Redecoder;
import io.sorobanrelay.ingest.tables.TableSteps;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.query.views.ViewKeeper;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Rewind;
import io.sorobanrelay.watch.Starts;
import io.sorobanrelay.watch.Track;
import io.sorobanrelay.watch.Tracks;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What {@code relay backfill} does in the leader's place, while there is none. */
public record Preparation(
        Config config,
        Catalog catalog,
        Map<String, String> digests,
        Database database,
        Projection projection,
        Ops ops) {
    public Preparation(Config config, Catalog catalog, Database database, Projection projection, Ops ops) {
        this(config, catalog, catalog.digests(), database, projection, ops);
    }

    /**
     * Puts the definitions in force, and lists as missing all that the RPC has dropped unread. A new watch is also to be stored up to
     * the tip, though its cursor stays where its news begins. On SQLite the caller must hold the instance lock.
     *
     * @param beforeFirst run if no watch has a position yet. It may refuse by throwing
     * @return false, having done nothing, if an instance leads
     */
    public boolean settle(ChainCheck chain, Runnable beforeFirst) {
        Collection<WatchState> known = WatchTable.all(database).values();
        LedgerWindow window = chain.current(
                held -> known.stream()
                        .filter(state -> catalog.watch(state.watchId()).isPresent())
                        .noneMatch(state -> hasExpired(state, held)),
                () -> {});
        List<Rewind> rewinds = new ArrayList<>();
        boolean vacant = database.transaction(sql -> {
            if (!Lease.lockIfVacant(sql)) {
                return false;
            }
            ControlTable.recordNetwork(sql, config.get(RpcSettings.NETWORK));
            Set<String> placed = WatchTable.all(sql).keySet();
            if (placed.isEmpty()) {
                beforeFirst.run();
            }
            new Settlement(new ColdStart(config, catalog, false)).apply(sql, catalog, window, catalog.watches());
            for (Tracks.Placed one : new Tracks(catalog).read(sql)) {
                Track track = one.track();
                if (hasExpired(one.state(), window)) {
                    rewinds.add(Rewind.toFloor(sql, track, one.state(), window.oldest(), projection, ops.now()));
                } else if (!placed.contains(track.id()) && !track.isCatchUp()) {
                    Starts.storeAhead(sql, track.id(), Need.Cohorts::through);
                }
            }
            return true;
        });
        rewinds.forEach(rewind -> rewind.report(config, ops));
        return vacant;
    }

    private static boolean hasExpired(WatchState state, LedgerWindow window) {
        return requireNonNullElse(state.position().knownLedger(), window.oldest()) < window.oldest();
    }

    /** The watches whose definition in force is not this one. */
    public List<Watch> outOfForce(Sql sql) {
        Map<String, Row> rows = WatchTable.rows(sql);
        return catalog.watches().stream()
                .filter(watch -> !WatchTable.isInForce(rows.get(watch.id()), digests.get(watch.id())))
                .toList();
    }

    /** Brings stored events, members, tables and views up to the definitions, unless others are put in force meanwhile. */
    public void catchUp(BooleanSupplier goOn) {
        Supplier<Optional<Catalog>> inForce = () -> Optional.of(catalog).filter(any -> goOn.getAsBoolean());
        Consumer<Sql> lock = sql -> {
            ControlTable.lock(sql);
            if (!outOfForce(sql).isEmpty()) {
                throw new OperatorError("the service has started with other definitions; give this command the same");
            }
        };
        new RedecodeSteps(new Redecoder(config, database, projection, lock, ops.clock()), inForce, () -> {})
                .followSchemas();
        TableSteps tables = new TableSteps(inForce, database, lock, ops);
        boolean more = true;
        while (more) {
            more = tables.build();
        }
        new ViewKeeper(database, inForce, ops).keep();
    }
}
