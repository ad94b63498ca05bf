package io.sorobanrelay.ingest.history;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.placement.ChainCheck;
import io.sorobanrelay.ingest.placement.ColdStart;
import io.sorobanrelay.ingest.placement.Placement;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.reread.Rereader;
import io.sorobanrelay.ingest.reread.Retries;
import io.sorobanrelay.ingest.reread.TableUpkeep;
import io.sorobanrelay.ingest.watch.FloorJump;
import io.sorobanrelay.ingest.watch.StartLedgers;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.view.ViewKeeper;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What {@code relay backfill} does in the leader's place, while there is none. */
public record Preparation(Config config, Placement placement, Database database, Projection projection, Ops ops) {

    public Preparation(Config config, Catalog catalog, Database database, Projection projection, Ops ops) {
        this(config, new Placement(new ColdStart(config, catalog, false), catalog), database, projection, ops);
    }

    /**
     * Puts the definitions in force, and lists as missing all that the RPC has dropped unread. A new watch is also to be stored up
     * to the tip, though its cursor stays where its news begins. On SQLite the caller must hold the instance lock.
     *
     * @param beforeFirst run if no watch has a position yet. It may refuse by throwing
     * @return false, having done nothing, if an instance leads
     */
    public boolean settle(ChainCheck chain, Runnable beforeFirst) {
        Catalog catalog = placement.catalog();
        Collection<StoredWatch> known = WatchTable.all(database).values();
        Ranges late = Need.ledgers(late(database));
        LedgerWindow window = chain.current(
                held -> late.below(held.oldest()).isEmpty()
                        && known.stream()
                                .filter(row -> catalog.watch(row.key()).isPresent())
                                .noneMatch(row -> hasExpired(row, held)),
                () -> {});
        List<FloorJump> rewinds = new ArrayList<>();
        boolean vacant = new Writer(database, null).get(sql -> {
            if (!Lease.isVacant(sql)) {
                return false;
            }
            ControlTable.recordNetwork(sql, config.get(RpcSettings.NETWORK));
            Collection<Long> placed = WatchTable.ids(sql).values();
            if (placed.isEmpty()) {
                beforeFirst.run();
            }
            placement.apply(sql, window, null, ops.now());
            MissingTable.expire(sql, late(sql), window.oldest());
            for (Track track : new Tracks(catalog).read(sql).values()) {
                if (hasExpired(track.stored(), window)) {
                    rewinds.add(FloorJump.toFloor(
                            sql, track.watch(), track.stored(), window.oldest(), projection, ops.now()));
                } else if (!placed.contains(track.id())) {
                    StartLedgers.storeAhead(sql, track.stored(), track.stored().everyone());
                }
            }
            return true;
        });
        rewinds.forEach(rewind -> rewind.report(config, ops));
        return vacant;
    }

    private static List<Need> late(Sql sql) {
        return MissingTable.wanted(sql).stream().filter(Need::isLate).toList();
    }

    private static boolean hasExpired(StoredWatch row, LedgerWindow window) {
        return requireNonNullElse(row.state().position().knownLedger(), window.oldest()) < window.oldest();
    }

    /** The watches whose definition in force is not this one. */
    public List<Watch> outOfForce() {
        Map<String, StoredWatch> rows = WatchTable.all(database);
        return placement.catalog().watches().stream()
                .filter(watch -> !placement.isInForce(
                        watch,
                        rows.get(watch.key()),
                        its -> its.definition() + its.fixedPart(watch).listed()))
                .toList();
    }

    /**
     * Brings stored events, members, tables and views up to the definitions, unless others are put in force meanwhile.
     *
     * @param route takes a batch through the commit route
     */
    public void catchUp(Consumer<Batch> route, BooleanSupplier goOn) {
        Catalog catalog = placement.catalog();
        Tracks all = new Tracks(catalog);
        Supplier<Map<Long, Track>> tracks = () -> {
            Map<Long, Track> read = all.read(database);
            if (!outOfForce().isEmpty()) {
                throw new OperatorError("the service has started with other definitions; give this command the same");
            }
            return read;
        };
        Rereader rereader =
                new Rereader(database, tracks, new Retries(config, database, tracks, ops.clock()), ops.clock());
        Stream.generate(rereader::next)
                .takeWhile(next -> next.isPresent() && goOn.getAsBoolean())
                .forEach(next -> route.accept(next.orElseThrow()));
        Writer writer = new Writer(database, null);
        new TableUpkeep(writer, tracks, ops).tend();
        new ViewKeeper(writer, () -> Optional.of(catalog).filter(any -> goOn.getAsBoolean()), ops).keep();
    }
}
