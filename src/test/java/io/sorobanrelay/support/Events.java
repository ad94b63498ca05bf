package io.sorobanrelay.support;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.store.Database;
import java.nio.file.Path;
import java.time.Instant;

/** Events for tests that need no chain. */
public final class Events {
    public static final Instant CLOSED = Instant.parse("2026-08-21T09:59:55Z");

    private Events() {}

    /** As the RPC would give it, as the {@code index}th of a ledger. */
    public static RawEvent at(long ledger, int index, MockEvent event) {
        EventId id = EventId.of(ledger, 1, 0, index);
        return new RawEvent(
                event.contractId(), id.toString(), id, ledger, CLOSED, "", true, event.topics(), event.value());
    }

    /** A new SQLite database with the relay's tables. */
    public static Database database(Path dir) {
        return Stored.migrate(Configs.of("DATA_DIR=" + dir));
    }
}
