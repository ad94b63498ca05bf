package io.sorobanrelay.chain.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Reads a getEvents result of RPC v21 to v30, one event at a time, so that a large page is never held as a tree. */
public final class EventPageReader implements RpcTransport.ResultReader<EventPage> {
    private static final int MAX_TOKEN_CHARS = 200;

    private final EventQuery query;
    private final Map<String, Integer> derivedKeys = new HashMap<>();
    /** Contracts recur, and one copy of each makes a page smaller. */
    private final Map<String, String> shared = new HashMap<>();

    private String lastCloseText = "";
    private @Nullable Instant lastCloseTime;

    public EventPageReader(EventQuery query) {
        this.query = query;
    }

    @Override
    public EventPage read(JsonParser parser) throws IOException {
        List<RawEvent> events = null;
        ObjectNode rest = Json.object();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            if (field.equals("events") && (value == JsonToken.START_ARRAY || value == JsonToken.VALUE_NULL)) {
                events = new ArrayList<>();
                while (value == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
                    events.add(event(Given.read(parser)));
                }
            } else {
                rest.set(field, parser.readValueAsTree());
            }
        }
        long latest = rest.path("latestLedger").asLong();
        if (events == null || latest <= 0) {
            throw new IOException("it lacks events or latestLedger");
        }
        if (events.stream().allMatch(event -> event.id() != null)) {
            events.sort(Comparator.comparing(event -> requireNonNull(event.id())));
        }
        boolean full = events.size() >= query.limit();
        List<RawEvent> ofContracts =
                events.stream().filter(event -> !event.contractId().isEmpty()).toList();
        long oldest = rest.path("oldestLedger").asLong();
        Instant closed = time(rest.path("latestLedgerCloseTime"));
        Instant newestEvent =
                events.isEmpty() ? null : events.get(events.size() - 1).closedAt();
        Instant chainTime = closed != null ? closed : newestEvent;
        Position next = next(rest.path("cursor").asText(""), events, full, latest);
        return new EventPage(
                ofContracts,
                next,
                full,
                latest,
                oldest > 0 ? oldest : null,
                time(rest.path("oldestLedgerCloseTime")),
                chainTime);
    }

    public static @Nullable Instant time(JsonNode seconds) {
        return seconds.asLong() > 0 && seconds.asLong() < 1L << 40 ? Instant.ofEpochSecond(seconds.asLong()) : null;
    }

    private Position next(String cursor, List<RawEvent> events, boolean full, long latest) throws IOException {
        if (!cursor.isEmpty()) {
            Position next = Position.ofCursor(token(cursor));
            Long ledger = next.knownLedger();
            // Storing such a cursor would skip ledgers that have not closed yet.
            if (ledger != null && ledger > latest && !next.equals(query.from())) {
                throw new IOException("its cursor is past its own latest ledger");
            }
            return next;
        }
        // Before v22 there is no cursor, so it follows from what a request scans.
        Long start = query.from().knownLedger();
        if (!full && start != null) {
            return new Position.After(EventId.endOf(Math.min(latest, start + EventQuery.LEDGERS_PER_SCAN - 1)));
        }
        EventId last = events.isEmpty() ? null : events.get(events.size() - 1).id();
        return last == null ? query.from() : new Position.After(last);
    }

    /** The fields of one event, whichever of them the node gives. */
    private static final class Given {
        @Nullable
        String contractId;

        @Nullable
        String id;

        @Nullable
        String eventId;

        String pagingToken = "";
        long ledger;
        long transactionIndex;
        long operationIndex;
        String txHash = "";
        String closedAt = "";
        String value = "";
        final List<String> topics = new ArrayList<>(4);
        /** From v30 nodes leave the flag out. Of a failed transaction they return only the fee. */
        boolean succeeded = true;

        static Given read(JsonParser in) throws IOException {
            if (!in.isExpectedStartObjectToken()) {
                throw new IOException("an event is not an object");
            }
            Given event = new Given();
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                in.nextToken();
                switch (field) {
                    case "contractId" -> event.contractId = in.getValueAsString();
                    case "id" -> event.id = in.getValueAsString();
                    case "eventId" -> event.eventId = in.getValueAsString();
                    case "pagingToken" -> event.pagingToken = in.getValueAsString("");
                    case "ledger" -> event.ledger = in.getValueAsLong();
                    case "transactionIndex" -> event.transactionIndex = in.getValueAsLong();
                    case "operationIndex" -> event.operationIndex = in.getValueAsLong();
                    case "txHash" -> event.txHash = in.getValueAsString("");
                    case "ledgerClosedAt" -> event.closedAt = in.getValueAsString("");
                    case "inSuccessfulContractCall" -> event.succeeded = in.getValueAsBoolean(true);
                    case "value" -> event.value = in.getValueAsString("");
                    case "topic" -> event.readTopics(in);
                    default -> {}
                }
                in.skipChildren();
            }
            return event;
        }

        private void readTopics(JsonParser in) throws IOException {
            for (boolean list = in.isExpectedStartArrayToken();
                    list && in.nextToken() != JsonToken.END_ARRAY;
                    in.skipChildren()) {
                topics.add(in.getValueAsString(""));
            }
        }
    }

    private RawEvent event(Given event) throws IOException {
        List<String> asked = query.filters().contractIds();
        String contractId = requireNonNullElse(event.contractId, asked.size() == 1 ? asked.get(0) : "");
        String given = token(requireNonNullElse(event.id, requireNonNullElse(event.eventId, event.pagingToken)));
        EventId id = EventId.parse(given);
        long ledger = event.ledger == 0 && id != null ? id.ledger() : event.ledger;
        // The network's own events need have no contract, and a request for no ids hears them.
        if ((contractId.isEmpty() && !asked.isEmpty()) || ledger <= 0) {
            throw new IOException("an event lacks its contract or its ledger");
        }
        String txHash = Text.brief(event.txHash, MAX_TOKEN_CHARS);
        String key =
                id != null ? id.toString() : given.isEmpty() ? derivedKey(event, contractId, ledger, txHash) : given;

        return new RawEvent(
                shared.computeIfAbsent(contractId, text -> text.replace('\0', '?')),
                key,
                id,
                ledger,
                closeTime(event.closedAt),
                txHash,
                event.succeeded,
                event.topics,
                event.value);
    }

    /** Identical events of one operation are numbered, since dropping a real one is worse than repeating it. */
    private String derivedKey(Given event, String contractId, long ledger, String txHash) {
        String digest = DigestUtils.sha256Hex(
                Json.MAPPER.valueToTree(event.topics) + "|" + Json.object().textNode(event.value));
        String key = "v2:" + ledger + ":" + txHash + ":" + event.transactionIndex + ":" + event.operationIndex + ":"
                + digest;
        int occurrence = derivedKeys.merge(contractId + key, 1, Integer::sum);
        return occurrence == 1 ? key : key + ":" + occurrence;
    }

    private @Nullable Instant closeTime(String text) {
        if (!text.equals(lastCloseText)) {
            lastCloseText = text;
            try {
                lastCloseTime = Instant.ofEpochMilli(
                        OffsetDateTime.parse(text).toInstant().toEpochMilli());
            } catch (DateTimeException | ArithmeticException e) {
                lastCloseTime = null;
            }
        }
        return lastCloseTime;
    }

    private static String token(String text) throws IOException {
        if (text.length() > MAX_TOKEN_CHARS || text.indexOf('\0') >= 0) {
            throw new IOException("an id or cursor is over " + MAX_TOKEN_CHARS + " characters or holds NUL");
        }
        return text;
    }
}
