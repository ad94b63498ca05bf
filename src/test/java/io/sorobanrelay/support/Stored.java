package io.sorobanrelay.support;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stores events as a commit does, with no service. */
public final class Stored {
    private Stored() {}

    public static Database migrate(Config config) {
        return Databases.migrate(config, new LogUpgrade(ServiceClock.system()));
    }

    public static RawEvent raw(EventId id, long second, String txHash, MockEvent event) {
        return new RawEvent(
                event.contractId(),
                id.toString(),
                id,
                id.ledger(),
                Instant.ofEpochSecond(second),
                txHash,
                event.inSuccessfulCall(),
                event.topics(),
                event.value());
    }

    public static Writer writer(Database database) {
        return new Writer(database, null);
    }

    /** Gives the id of the watch with this key, which it makes if need be. */
    public static long watch(Database database, String key) {
        return writer(database)
                .get(sql -> WatchTable.find(sql, key)
                        .map(StoredWatch::id)
                        .orElseGet(() -> WatchTable.put(sql, WatchState.starting(key, new Position.FromLedger(1), 1))));
    }

    /** Gives them with their seqs. */
    public static List<StoredEvent> store(Locked sql, List<StoredEvent> events) {
        long first = ControlTable.reserve(sql, events.size());
        List<StoredEvent> rows = IntStream.range(0, events.size())
                .mapToObj(i -> events.get(i).at(first + i))
                .toList();
        Set<String> contracts = rows.stream().map(row -> row.raw().contractId()).collect(Collectors.toSet());
        sql.write(EventLog.add(sql.dialect(), rows, AddressTable.ids(sql, contracts)));
        sql.write(WatchTable.storedThrough(
                rows.stream().collect(Collectors.toMap(StoredEvent::watchId, StoredEvent::seq, Math::max))));
        return rows;
    }

    public static List<StoredEvent> store(Database database, List<StoredEvent> events) {
        return writer(database).get(sql -> store(sql, events));
    }

    /** Every row of the log, in the order stored. */
    public static List<StoredEvent> all(Sql sql) {
        return EventSlice.read(sql, EventLog.ofAll(), "seq, watch", 1_000_000, Integer.MAX_VALUE)
                .events();
    }

    public static LongSupplier epoch(Sql sql) {
        long epoch = sql.read(Query.of("select epoch from control")).get(0).number("epoch");
        return () -> epoch;
    }
}
