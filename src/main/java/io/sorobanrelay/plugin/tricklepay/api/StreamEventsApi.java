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
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.events.EventCursor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private EventSearch.Page read(Request request) {
        String kind = kind(request);
        String id = StreamQuery.streamId(request.pathValue()).toString();
        EventFilter filter = EventFilter.ofSubjects(
                contract.key(),
                contract.key(),
                kind == null ? Set.of() : Set.of(kind),
                Set.of(requireNonNull(StoredEvent.subjectOf(id))));
        return new EventSearch(sql, filter, true, true).page(EventCursor.read(request), MAX_EVENTS, MAX_BYTES);
    }

    public Reply history(@ExchangeProperty("request") Request request) {
        EventSearch.Page page = read(request);
        ArrayNode events = Json.array();
        for (EventSearch.Found found : page.events()) {
            DecodedEvent event = contract.schema().decode(found.event().raw());
            if (event.raw().inSuccessfulCall() && event.reading() instanceof DecodedEvent.Matched matched) {
                events.add(toJson(event, matched.fields()));
            }
        }
        if (page.next() == null) {
            return Reply.live(events);
        }
        String next =
                "?cursor=" + EventCursor.write(page.next()) + (kind(request) == null ? "" : "&kind=" + kind(request));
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
