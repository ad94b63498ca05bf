package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.common.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Public event captures, from the folder that the {@code relay.captures} property names. */
public final class Captures {
    private Captures() {}

    /** Skips the calling test when there is no such folder. */
    public static Path folder() {
        String folder = System.getProperty("relay.captures", "");
        assumeTrue(!folder.isBlank(), "set -Drelay.captures to a folder of event captures");
        return Path.of(folder);
    }

    public static List<JsonNode> events() throws IOException {
        return Files.readAllLines(folder().resolve("events.jsonl")).stream()
                .map(line -> Json.parseOrMissing(line.getBytes(UTF_8)))
                .toList();
    }
}
