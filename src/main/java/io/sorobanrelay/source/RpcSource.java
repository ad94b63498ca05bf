package io.sorobanrelay.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.LedgerWindow;
import java.io.IOException;
import java.util.OptionalLong;

/** The RPC's events, ledger range, network and transactions. Each throws {@link RpcException} when it fails. */
public record RpcSource(RpcTransport transport) implements EventSource {
    /** The node's retained range, from getHealth. An unhealthy node answers with an error. */
    @Override
    public LedgerWindow window() {
        return transport.call("getHealth", null, parser -> {
            JsonNode health = parser.readValueAsTree();
            LedgerWindow window = new LedgerWindow(
                    health.path("oldestLedger").asLong(),
                    health.path("latestLedger").asLong());
            if (window.oldest() < 1 || window.latest() < window.oldest()) {
                throw new IOException("its ledger range is " + window);
            }
            return window;
        });
    }

    public String passphrase() {
        return transport.call("getNetwork", null, parser -> {
            JsonNode passphrase = parser.<JsonNode>readValueAsTree().path("passphrase");
            if (!passphrase.isTextual()) {
                throw new IOException("it names no passphrase");
            }
            return passphrase.textValue();
        });
    }

    /** Empty for a transaction that the node does not have. */
    public OptionalLong ledgerOf(String hash) {
        return transport.call("getTransaction", Json.object().put("hash", hash), parser -> {
            long ledger = parser.<JsonNode>readValueAsTree().path("ledger").asLong();
            return ledger > 0 ? OptionalLong.of(ledger) : OptionalLong.empty();
        });
    }

    @Override
    public EventPage read(EventQuery query) {
        return transport.call("getEvents", query.toParams(), new EventPageReader(query));
    }
}
