package io.sorobanrelay.alert.firing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.time.Instant;

/**
 * A breach that began during a cooldown. It keeps its latest event whole, for the message, since retention may delete that event
 * before the cooldown ends.
 */
record Untold(RawEvent latest, int item) {
    static Untold of(DecodedEvent event) {
        return new Untold(event.raw(), event.item());
    }

    /** An event that is heard late is not the latest. */
    Untold after(DecodedEvent event) {
        return event.raw().ledger() < latest.ledger() ? this : of(event);
    }

    String toJson() {
        ObjectNode json = Json.object()
                .put("contractId", latest.contractId())
                .put("id", latest.key())
                .put("ledger", latest.ledger())
                .put("closedAt", Text.isoOrNull(latest.closedAt()))
                .put("txHash", latest.txHash())
                .put("value", latest.value())
                .put("item", item);
        latest.topics().forEach(json.putArray("topics")::add);
        return json.toString();
    }

    /** Alerts hear only the events of calls that succeeded. */
    static Untold fromJson(String text) {
        JsonNode json = Json.parseOrMissing(text.getBytes(UTF_8));
        String id = json.path("id").asText();
        return new Untold(
                new RawEvent(
                        json.path("contractId").asText(),
                        id,
                        EventId.parse(id),
                        json.path("ledger").asLong(),
                        json.hasNonNull("closedAt")
                                ? Instant.parse(json.get("closedAt").asText())
                                : null,
                        json.path("txHash").asText(),
                        true,
                        json.path("topics").valueStream().map(JsonNode::asText).toList(),
                        json.path("value").asText()),
                json.path("item").asInt(DecodedEvent.Matched.WHOLE));
    }
}
