package io.sorobanrelay.plugin.tricklepay.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.events.EventCursor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** One stream's history, in the shape that TricklePay's web client reads. */
public record StreamEventsApi(Watch contract, Sql sql) {
    /** The body is a bare array, so a longer history goes on at the address in the Link header. */
    private static final int MAX_EVENTS = 5000;

    /** Room for that many of the contract's usual events, since its clients read only the first page. */
    private static final int MAX_BYTES = 12 << 20;

    /** Each key of the answer, and the event fields that can fill it. */
    private static final List<List<String>> KEYS = List.of(
            List.of("sender", "sender"),
            List.of("recipient", "recipient", "new_recipient"),
            List.of("token", "token"),
            List.of("totalAmount", "total_amount", "new_total_amount"),
            List.of("amount", "amount", "added_amount"),
            List.of("recipientAmount", "recipient_amount"),
            List.of("senderRefund", "sender_refund"),
            List.of("startTime", "start_time"),
            List.of("endTime", "end_time", "new_end_time"),
            List.of("cliffTime", "cliff_time"));

    private EventSlice read(Request request) {
        String kind = kind(request);
        String id = StreamQuery.streamId(request.pathValue()).toString();
        Where where = new Where()
                .and("watch = (select id from watches where watch_key = ?)", contract.key())
                .in("name", kind == null ? contract.schema().events().keySet() : Set.of(kind))
                .and("subject = ? and in_successful_call", requireNonNull(StoredEvent.subjectOf(id)));
        Optional.ofNullable(EventCursor.read(request)).ifPresent(place -> place.past(where, "ledger + 0", true));
        return EventSlice.read(sql, where, Place.order("ledger + 0", true), MAX_EVENTS, MAX_BYTES);
    }

    public Reply history(@ExchangeProperty("request") Request request) {
        EventSlice slice = read(request);
        ArrayNode events = Json.array();
        for (StoredEvent row : slice.events()) {
            DecodedEvent event = contract.schema().decode(row.raw());
            if (event.reading() instanceof DecodedEvent.Matched matched) {
                events.add(toJson(event, matched.fields()));
            }
        }
        if (!slice.more()) {
            return Reply.live(events);
        }
        String next = "?cursor=" + EventCursor.write(slice.last().place())
                + (kind(request) == null ? "" : "&kind=" + kind(request));
        return Reply.live(events).with("Link", "<" + next + ">; rel=\"next\"");
    }

    private static @Nullable String kind(Request request) {
        return request.oneOf("kind", StreamEvent.KINDS.toArray(String[]::new));
    }

    private static ObjectNode toJson(DecodedEvent event, Map<String, ScVal> fields) {
        RawEvent raw = event.raw();
        ObjectNode json = Json.object()
                .put("eventId", raw.key())
                .put("kind", event.name())
                .put("streamId", event.subject())
                .put("ledger", raw.ledger())
                .put("txHash", raw.txHash());
        for (List<String> key : KEYS) {
            Stream<ScVal> given = key.stream().skip(1).map(fields::get).filter(Objects::nonNull);
            json.set(key.get(0), ScJson.of(given.findFirst().orElse(ScVoid.VOID)));
        }
        return json.put(
                "closedAt",
                raw.closedAt() == null ? null : Long.toString(raw.closedAt().getEpochSecond()));
    }
}
