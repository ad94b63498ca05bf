package io.sorobanrelay.chain.rpc;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** The RPC's events, ledger range, network and transactions. Each throws {@link RpcException} when it fails. */
public record RpcSource(RpcTransport transport) implements EventSource {
    /** @param protocol that of its latest ledger */
    public record Identity(String passphrase, int protocol) {}

    /** The node's retained range, from getHealth. An unhealthy node answers with an error. */
    @Override
    public LedgerWindow window() {
        LedgerWindow window = transport.call("getHealth", null, RpcSource::window);
        if (!window.pace().isZero() || window.oldest() == window.latest()) {
            return window;
        }
        // Before v27.1 getHealth has no close times. Every version gives them with a transaction, even one that it
        // lacks.
        try {
            Duration pace = transport
                    .call("getTransaction", Json.object().put("hash", "0".repeat(64)), RpcSource::window)
                    .pace();
            return new LedgerWindow(window.oldest(), window.latest(), pace);
        } catch (RpcException e) {
            return window;
        }
    }

    private static LedgerWindow window(JsonParser parser) throws IOException {
        JsonNode reply = parser.readValueAsTree();
        long oldest = reply.path("oldestLedger").asLong();
        long latest = reply.path("latestLedger").asLong();
        if (oldest < 1 || latest < oldest) {
            throw new IOException("its ledger range is " + oldest + " to " + latest);
        }
        Instant first = EventPageReader.time(reply.path("oldestLedgerCloseTime"));
        Instant last = EventPageReader.time(reply.path("latestLedgerCloseTime"));
        return first == null || last == null || !last.isAfter(first) || latest == oldest
                ? new LedgerWindow(oldest, latest)
                : new LedgerWindow(oldest, latest, Duration.between(first, last).dividedBy(latest - oldest));
    }

    public Identity identity() {
        return transport.call("getNetwork", null, parser -> {
            JsonNode network = parser.readValueAsTree();
            if (!network.path("passphrase").isTextual()) {
                throw new IOException("it names no passphrase");
            }
            return new Identity(
                    network.path("passphrase").textValue(),
                    network.path("protocolVersion").asInt());
        });
    }

    /** A ledger's hash, in hex. The reply holds the whole ledger, so this is for rare use. */
    public String hashOf(long ledger) {
        ObjectNode params = Json.object().put("startLedger", ledger);
        params.putObject("pagination").put("limit", 1);
        return transport.call("getLedgers", params, new RpcTransport.ResultReader<>() {
            @Override
            public boolean streams() {
                return true;
            }

            /** It passes over every other value unread. */
            @Override
            public String read(JsonParser parser) throws IOException {
                Map<String, String> found = new HashMap<>();
                for (int depth = 1; depth > 0; ) {
                    JsonToken token = parser.nextToken();
                    depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                    if (token.isScalarValue()
                            && String.valueOf(parser.currentName()).matches("hash|sequence")) {
                        found.putIfAbsent(parser.currentName(), parser.getText());
                    }
                }
                String hash = found.getOrDefault("hash", "");
                if (!Long.toString(ledger).equals(found.get("sequence")) || !hash.matches("\\p{XDigit}{64}")) {
                    throw RpcException.unusable(
                            "getLedgers gave an unusable reply: it lacks the hash of ledger " + ledger);
                }
                return hash;
            }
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
