package io.sorobanrelay.support;

import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Stores events as a page does, with no service. */
public final class Stored {
    private Stored() {}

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

    public static void store(Sql transaction, List<StoredEvent> events) {
        long first = ControlTable.reserve(transaction, events.size());
        List<StoredEvent> rows = IntStream.range(0, events.size())
                .mapToObj(i -> events.get(i).at(first + i))
                .toList();
        transaction.write(EventTable.insert(transaction, rows));
        transaction.write(TakenEvents.insert(transaction.dialect(), rows));
    }

    public static void store(Database database, List<StoredEvent> events) {
        database.transaction(sql -> {
            store(sql, events);
            return true;
        });
    }

    public static LongSupplier epoch(Sql sql) {
        long epoch = sql.read(Query.of("select epoch from control")).get(0).number("epoch");
        return () -> epoch;
    }
}
