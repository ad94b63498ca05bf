package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.FieldType;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What every event has, whatever its definition. */
enum EventFact {
    CONTRACT_ID("event.contractId", "address"),
    LEDGER("event.ledger", "u32"),
    CLOSED_AT("event.closedAt", "timepoint"),
    TX_HASH("event.txHash", "bytes"),
    NAME("event.name", "text");

    private static final Map<String, EventFact> BY_PATH =
            Stream.of(values()).collect(Collectors.toMap(fact -> fact.path, fact -> fact));

    private final String path;
    private final String wire;

    EventFact(String path, String wire) {
        this.path = path;
        this.wire = wire;
    }

    static Optional<EventFact> named(String path) {
        return Optional.ofNullable(BY_PATH.get(path));
    }

    FieldType type() {
        return FieldType.plain(wire);
    }

    /** Void where the RPC gave none. */
    ScVal of(DecodedEvent event) {
        RawEvent raw = event.raw();
        Instant closed = raw.closedAt();
        String name = event.name();
        return switch (this) {
            case CONTRACT_ID -> new ScAddress(raw.contractId());
            case LEDGER -> new ScInt(IntType.U32, BigInteger.valueOf(raw.ledger()));
            case CLOSED_AT ->
                closed == null
                        ? ScVoid.VOID
                        : new ScInt(IntType.TIMEPOINT, BigInteger.valueOf(closed.getEpochSecond()));
            case TX_HASH ->
                raw.txHash().isEmpty()
                        ? ScVoid.VOID
                        : new ScVal.ScBytes(raw.txHash().toLowerCase(Locale.ROOT));
            case NAME -> name == null ? ScVoid.VOID : new ScText(true, name);
        };
    }
}
