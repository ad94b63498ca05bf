package io.sorobanrelay.ingest.placement;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.ingest.watch.ObservedParts;
import io.sorobanrelay.ingest.watch.StartLedgers;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Succession;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.retention.Retention;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.table.TableStates;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts a catalog in force as far as the database goes: each watch's position, members, history, tables and alerts. */
public record Placement(ColdStart coldStart, Catalog catalog, Map<String, Digests> digests) {

    public Placement(ColdStart coldStart, Catalog catalog) {
        this(coldStart, catalog, catalog.digests());
    }

    /**
     * A watch whose definition has not changed is left alone, so the batches that are on their way for it still commit. They also do if
     * only its list has changed.
     *
     * @param inForce the catalog that this process last put in force. Without one, every definition is treated as changed
     */
    public void apply(Locked sql, LedgerWindow window, @Nullable Catalog inForce, Instant now) {
        boolean all = inForce == null;
        Succession succession = new Succession(sql, catalog, digests, now);
        Map<String, StoredWatch> before = WatchTable.all(sql);
        Predicate<Watch> edited = watch -> !isInForce(watch, before.get(watch.key()), digests -> digests);
        List<Watch> changed = catalog.watches().stream()
                .filter(watch -> all
                        || edited.test(watch)
                        || catalog.factory(watch).filter(edited).isPresent())
                .toList();
        changed.stream()
                .filter(watch ->
                        before.containsKey(watch.key()) && !isInForce(watch, before.get(watch.key()), Digests::listed))
                .forEach(watch -> succession.shorten(
                        watch,
                        requireNonNull(before.get(watch.key())),
                        Optional.ofNullable(inForce)
                                .flatMap(old -> old.watch(watch.key()))
                                .map(old -> old.scope().listed())));
        changed.stream()
                .filter(watch -> !before.containsKey(watch.key()))
                .forEach(watch -> succession.begin(watch, () -> coldStart.start(watch, window)));

        Map<String, Long> ids = WatchTable.ids(sql);
        for (Watch watch : changed) {
            StoredWatch row = WatchTable.get(sql, requireNonNull(ids.get(watch.key())));
            succession.follow(watch, row, ids, coldStart.announceFrom(window));
            succession.lengthen(watch, row);
        }
        for (Watch watch : changed) {
            long id = requireNonNull(ids.get(watch.key()));
            StartLedgers.settle(sql, catalog, watch, id, Retention.horizon(coldStart.config(), window));
            ObservedParts.settle(sql, catalog, watch, id, now);
            settleReaders(sql, watch, id, now);
            if (all || !isInForce(watch, before.get(watch.key()), its -> its.definition() + its.alerts())) {
                AlertTable.settle(
                        sql,
                        id,
                        watch.schema().name(),
                        catalog.alerting(watch.key()).alerts(),
                        now);
                sql.write(FailedEventTable.recount(id));
                sql.write(WatchTable.revise(id));
            }
            sql.write(WatchTable.putInForce(id, requireNonNull(digests.get(watch.key()))));
        }
        StretchTable.settle(sql);
    }

    /** @param part of the digests, which is compared */
    public boolean isInForce(Watch watch, @Nullable StoredWatch row, Function<Digests, @Nullable Object> part) {
        return row != null
                && row.isFollowed()
                && Objects.equals(part.apply(row.digests()), part.apply(requireNonNull(digests.get(watch.key()))));
    }

    private static void settleReaders(Locked sql, Watch watch, long id, Instant now) {
        String version = watch.schema().version();
        Reader decoding =
                Readers.of(sql, id, Reader.Kind.DECODING).stream().findFirst().orElse(null);
        if (decoding == null) {
            Readers.add(sql, id, Reader.Kind.DECODING, "", version);
        } else if (!decoding.version().equals(version)) {
            Readers.restart(sql, decoding.id(), version);
        } else if (decoding.isSetAside()) {
            Readers.resume(sql, decoding.id(), version);
        }
        TableStates.settle(
                sql,
                id,
                watch.allTables(),
                StartLedgers.wholeFrom(sql, watch, WatchTable.get(sql, id)),
                Readers.serving(sql, id, Reader.Kind.ADOPTION).isEmpty(),
                now);
    }
}
