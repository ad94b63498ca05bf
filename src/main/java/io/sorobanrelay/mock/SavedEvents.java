package io.sorobanrelay.mock;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Parsers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a file of saved events: JSON lines, an array or getEvents replies, each event bare or under "event". */
public final class SavedEvents {
    private static final int MAX_BYTES = 128 << 20;

    /** Fits the mock's retention, with room for its floor to rise. */
    private static final int MAX_LEDGERS = 100_000;

    private SavedEvents() {}

    /** The events in file order, a list for each ledger. Neighbours that shared a ledger still do. */
    public static List<List<MockEvent>> read(Path file) {
        List<List<MockEvent>> ledgers = new ArrayList<>();
        long previous = 0;
        try (JsonParser parser = Json.MAPPER.createParser(TextFiles.read(file, MAX_BYTES))) {
            while (parser.nextToken() != null) {
                String where = file + ":" + parser.currentTokenLocation().getLineNr();
                for (JsonNode json : events(parser.readValueAsTree())) {
                    long ledger = json.path("ledger").asLong();
                    if (ledger == 0 || ledger != previous) {
                        ledgers.add(new ArrayList<>());
                    }
                    previous = ledger;
                    ledgers.get(ledgers.size() - 1).add(event(json, where));
                }
            }
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw new OperatorError(
                    file + ":" + line + ": this is not valid JSON: " + Text.brief(e.getOriginalMessage(), 120));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (ledgers.isEmpty()) {
            throw new OperatorError(file + " holds no events");
        }
        int merged = (ledgers.size() + MAX_LEDGERS - 1) / MAX_LEDGERS;
        return IntStream.iterate(0, i -> i < ledgers.size(), i -> i + merged)
                .mapToObj(i -> ledgers.subList(i, Math.min(i + merged, ledgers.size())).stream()
                        .flatMap(List::stream)
                        .toList())
                .toList();
    }

    private static List<JsonNode> events(JsonNode json) {
        if (json.isArray()) {
            return json.valueStream().flatMap(item -> events(item).stream()).toList();
        }
        return Stream.of("result", "events", "event")
                .filter(json::has)
                .findFirst()
                .map(key -> events(json.path(key)))
                .orElse(List.of(json));
    }

    private static MockEvent event(JsonNode json, String where) {
        JsonNode topics = json.path("topic");
        if (!json.path("value").isTextual()
                || !(topics.isArray() || topics.isMissingNode())
                || !topics.valueStream().allMatch(JsonNode::isTextual)) {
            throw new OperatorError(
                    where + ": an event needs `value`, and a list `topic`, in base64 XDR as getEvents gives them");
        }
        try {
            return new MockEvent(
                    Parsers.contractId(json.path("contractId").asText().strip()),
                    topics.valueStream().map(topic -> topic.asText().strip()).toList(),
                    json.path("value").asText().strip(),
                    json.path("txHash").textValue(),
                    json.path("inSuccessfulContractCall").asBoolean(true),
                    json.path("type").asText("contract"));
        } catch (IllegalArgumentException e) {
            throw new OperatorError(where + ": contractId " + e.getMessage());
        }
    }
}
