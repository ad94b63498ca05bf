package io.sorobanrelay.plugin.mimir;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Mimir bot's cursor file: version 1, and the unversioned forms before it. Errors never quote it. */
record CursorFile(Map<String, Target> targets) {
    private static final int MAX_BYTES = 16 << 20;
    private static final Pattern CURSOR = Pattern.compile("[!-~]{1,200}");

    /**
     * @param position null for a contract that is to start cold
     * @param announcedThrough the last event that the bot had dealt with
     * @param contractId null in the bot's own files
     */
    record Target(
            @Nullable Position position,
            @Nullable Long lastEventLedger,
            @Nullable EventId announcedThrough,
            @Nullable String contractId) {
        boolean isFor(Watch contract) {
            return contractId == null || contractId.equals(contract.key());
        }

        /** Everything after it is announced. */
        WatchState toState(String id) {
            return new WatchState(
                    id, requireNonNull(position), false, announcedThrough, 0, lastEventLedger, null, null, null);
        }
    }

    /** @throws IllegalArgumentException with what is wrong with the content */
    static CursorFile read(Path file) {
        JsonNode json = parse(TextFiles.bytes(file, MAX_BYTES));
        require(json.isObject(), "it is not a JSON object");
        require(
                !json.has("version") || json.path("version").asText().equals("1"),
                "its version is not 1, so a newer release may have written it");
        boolean flat = !json.has("version") && !json.has("targets");
        JsonNode targets = flat ? ((ObjectNode) json).retain("market", "squad") : json.path("targets");
        require(targets.isObject() && !(flat && targets.isEmpty()), "it has no map of targets");
        Map<String, Target> all = new LinkedHashMap<>();
        targets.forEachEntry((source, target) -> all.put(source, target(target)));
        return new CursorFile(all);
    }

    /** The parser's own message would quote the file. */
    private static JsonNode parse(byte[] bytes) {
        try {
            return Json.MAPPER.readTree(bytes);
        } catch (IOException e) {
            throw new IllegalArgumentException("it is not valid JSON"
                    + (e instanceof JsonProcessingException syntax && syntax.getLocation() != null
                            ? " at line " + syntax.getLocation().getLineNr() + ", column "
                                    + syntax.getLocation().getColumnNr()
                            : ""));
        }
    }

    private static Target target(JsonNode json) {
        JsonNode cursor = json.isObject() ? json.path("cursor") : json;
        String text = cursor.asText("").strip();
        require(
                cursor.isNull()
                        || cursor.isMissingNode()
                        || (cursor.isTextual()
                                && (text.isEmpty() || CURSOR.matcher(text).matches())),
                "a cursor is not a short text");
        long rewind = json.path("rewindFromLedger").asLong();
        long last = json.path("lastEventLedger").asLong();
        Position position = !text.isEmpty()
                ? Position.ofCursor(text)
                : rewind > 0 && rewind <= Integer.MAX_VALUE ? new Position.FromLedger(rewind) : null;
        EventId announced = json.path("recentEventIds")
                .valueStream()
                .map(id -> EventId.parse(id.asText()))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        String contractId = json.path("contractId").textValue();
        return new Target(position, last > 0 ? last : null, announced, contractId);
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }

    /** For a command, which tells the operator what is wrong with the file. */
    static CursorFile readForOperator(Path file) {
        try {
            return read(file);
        } catch (IllegalArgumentException e) {
            throw new OperatorError(file + " is not a cursor file: " + e.getMessage());
        }
    }

    /** Gives the line that a command prints. */
    String write(Path file, boolean force, Instant now) throws IOException {
        if (Files.exists(file) && !force) {
            throw new OperatorError(file + " exists; --force replaces it");
        }
        TextFiles.replace(file, toText(now));
        return "Wrote " + file + ": version 1, " + Text.count(targets.size(), "target") + ".";
    }

    private String toText(Instant now) {
        ObjectNode json = Json.object().put("version", 1).put("updatedAt", Text.iso(now));
        ObjectNode all = json.putObject("targets");
        targets.forEach((source, target) -> {
            ObjectNode entry = all.putObject(source)
                    .put(
                            "cursor",
                            target.position() == null ? null : target.position().cursor())
                    .put("lastEventLedger", target.lastEventLedger());
            entry.putArray("recentEventIds");
            if (target.position() instanceof Position.FromLedger start) {
                entry.put("rewindFromLedger", start.ledger());
            }
            if (target.contractId() != null) {
                entry.put("contractId", target.contractId());
            }
        });
        return Json.pretty(json);
    }

    /** The time as part of a file's name. */
    static String stamp(Instant now) {
        return Text.iso(now).replaceAll("[:.]", "-");
    }
}
