package io.sorobanrelay.mock;

import static io.sorobanrelay.mock.RpcRefusal.badParameters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.rpc.EventQuery;
import io.sorobanrelay.platform.common.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The mock's getEvents, with the real method's limits, paging and refusals. */
final class GetEvents {
    private GetEvents() {}

    static ObjectNode answer(MockChain chain, JsonNode params) {
        JsonNode pagination = params.path("pagination");
        long limit = pagination.path("limit").asLong(0) == 0
                ? 100
                : pagination.path("limit").asLong();
        if (limit < 0 || limit > EventQuery.MAX_LIMIT) {
            throw badParameters("limit must not exceed " + EventQuery.MAX_LIMIT);
        }
        if (!params.path("xdrFormat").asText("base64").equals("base64")) {
            throw badParameters("this mock serves only xdrFormat base64");
        }
        long start = params.path("startLedger").asLong();
        long end = params.path("endLedger").asLong();
        EventId after;
        if (pagination.hasNonNull("cursor")) {
            after = Optional.ofNullable(EventId.parse(pagination.path("cursor").asText()))
                    .orElseThrow(() -> badParameters("invalid cursor"));
            if (start != 0 || end != 0) {
                throw badParameters("ledger ranges and cursor cannot both be set");
            }
            start = after.ledger();
        } else if (start <= 0) {
            throw badParameters("startLedger must be positive");
        } else {
            after = EventId.endOf(start - 1);
        }
        MockChain.Scan scan = chain.scan(
                        start, after, end == 0 ? Long.MAX_VALUE : end - 1, filter(params.path("filters")), (int) limit)
                .orElseThrow(() -> RpcRefusal.outOfRange(chain.window()));
        ObjectNode result = Json.object();
        ArrayNode events = result.putArray("events");
        scan.events().forEach(event -> events.add(toJson(event, chain.marksFailedCalls())));
        return result.put("cursor", scan.cursor().toString()).setAll(scan.window());
    }

    private static Predicate<MockEvent> filter(JsonNode filters) {
        if (filters.size() > 5) {
            throw badParameters("maximum 5 filters per request");
        }
        Predicate<MockEvent> any = event -> filters.isEmpty();
        for (int i = 0; i < filters.size(); i++) {
            any = any.or(oneFilter(filters.path(i), "filter " + (i + 1) + " invalid: "));
        }
        return any;
    }

    private static Predicate<MockEvent> oneFilter(JsonNode filter, String invalid) {
        String type = filter.path("type").asText("");
        List<String> ids =
                filter.path("contractIds").valueStream().map(JsonNode::asText).toList();
        JsonNode patterns = filter.path("topics");
        if (!type.matches("|(contract|system)(,(contract|system))*")) {
            throw badParameters(invalid + "filter type invalid: if set, type must be either 'system' or 'contract'");
        }
        if (ids.size() > 5) {
            throw badParameters(invalid + "maximum 5 contract IDs per filter");
        }
        for (int i = 0; i < ids.size(); i++) {
            if (!StrKeys.isContract(ids.get(i))) {
                throw badParameters(invalid + "contract ID " + (i + 1) + " invalid");
            }
        }
        if (patterns.size() > 5) {
            throw badParameters(invalid + "maximum 5 topics per filter");
        }
        for (int i = 0; i < patterns.size(); i++) {
            check(patterns.path(i), invalid + "topic " + (i + 1) + " invalid: ");
        }
        return event -> (type.isEmpty() || type.contains(event.type()))
                && (ids.isEmpty() || ids.contains(event.contractId()))
                && (patterns.isEmpty() || patterns.valueStream().anyMatch(pattern -> matches(pattern, event.topics())));
    }

    private static void check(JsonNode pattern, String invalid) {
        if (!pattern.isArray() || pattern.isEmpty()) {
            throw badParameters(invalid + "topic must have at least 1 segment");
        }
        for (int i = 0; i < fixedSegments(pattern); i++) {
            String segment = pattern.path(i).asText();
            if (segment.equals("**")) {
                throw badParameters(
                        invalid + "segment " + (i + 1) + " invalid: wildcard '**' is only allowed as the last segment");
            }
            try {
                if (!segment.equals("*")) {
                    XdrReader.read(segment);
                }
            } catch (XdrException e) {
                throw badParameters("invalid parameters");
            }
        }
        if (fixedSegments(pattern) > 4) {
            throw badParameters(invalid + "topic cannot have more than 4 segments");
        }
    }

    private static int fixedSegments(JsonNode pattern) {
        return pattern.size() - (pattern.path(pattern.size() - 1).asText().equals("**") ? 1 : 0);
    }

    private static boolean matches(JsonNode pattern, List<String> topics) {
        int fixed = fixedSegments(pattern);
        return (fixed == pattern.size() ? topics.size() == fixed : topics.size() >= fixed)
                && IntStream.range(0, fixed)
                        .allMatch(i -> List.of("*", topics.get(i))
                                .contains(pattern.path(i).asText()));
    }

    private static ObjectNode toJson(MockChain.Placed placed, boolean marked) {
        MockEvent event = placed.event();
        ObjectNode json = Json.object()
                .put("type", event.type())
                .put("ledger", placed.id().ledger())
                .put("ledgerClosedAt", placed.closedAt().toString())
                .put("contractId", event.contractId())
                .put("id", placed.id().toString())
                .put("operationIndex", placed.id().operation() & 0xFFF)
                .put("transactionIndex", placed.id().operation() >> 12 & 0xFFFFF)
                .put("txHash", placed.txHash());
        if (marked) {
            json.put("inSuccessfulContractCall", event.inSuccessfulCall());
        }
        if (!event.topics().isEmpty()) {
            event.topics().forEach(json.putArray("topic")::add);
        }
        return json.put("value", event.value());
    }
}
