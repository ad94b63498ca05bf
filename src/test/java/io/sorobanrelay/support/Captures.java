package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdInputStream;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.common.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;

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
        return lines(Files.readAllBytes(folder().resolve("events.jsonl")));
    }

    public static List<JsonNode> specs() throws IOException {
        return lines(Files.readAllBytes(folder().resolve("specs.jsonl")));
    }

    /** What getEvents gives for each recorded Mainnet ledger, the oldest first. */
    public static List<JsonNode> ledgerEvents() throws IOException {
        List<JsonNode> all = new ArrayList<>();
        for (Path file : TextFiles.list(folder().resolve("ledgers"), null)) {
            if (file.toString().endsWith(".events.jsonl.gz")) {
                try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
                    all.addAll(lines(in.readAllBytes()));
                }
            }
        }
        return all;
    }

    /** By ledger, each recorded batch file as it is stored. */
    public static NavigableMap<Long, byte[]> ledgerFiles() throws IOException {
        NavigableMap<Long, byte[]> all = new TreeMap<>();
        for (Path file : TextFiles.list(folder().resolve("ledgers"), null)) {
            if (file.toString().contains(".xdr.zst")) {
                all.put(
                        Long.valueOf(file.getFileName().toString().replaceAll(".*--|\\..*", "")),
                        Files.readAllBytes(file));
            }
        }
        return all;
    }

    /** What a recorded ledger holds of {@code storage} or {@code calls}. */
    public static List<JsonNode> state(long ledger, String kind) throws IOException {
        Path file = folder().resolve("state/" + ledger + "." + kind + ".jsonl.gz");
        try (InputStream in =
                Files.exists(file) ? new GZIPInputStream(Files.newInputStream(file)) : InputStream.nullInputStream()) {
            return lines(in.readAllBytes());
        }
    }

    public static List<JsonNode> moreSpecs() throws IOException {
        return lines(Files.readAllBytes(folder().resolve("more/specs.jsonl")));
    }

    public static byte[] decompress(byte[] file) throws IOException {
        try (InputStream in = new ZstdInputStream(new ByteArrayInputStream(file))) {
            return in.readAllBytes();
        }
    }

    /**
     * A recorded batch of one ledger with the header that protocol 30 gives it (CAP-88).
     *
     * @param valueCase 3 for a signed value, or 4 for one whose transactions were dropped
     */
    public static byte[] withProtocol30Header(byte[] batch, int valueCase) {
        ByteBuffer old = ByteBuffer.wrap(batch);
        int header = 16 + (old.getInt(12) == 0 ? 0 : old.getInt(16) == 0 ? 4 : 16) + 32;
        long millis = old.getLong(header + 68) * 1000 + 999;
        int extension = header + 80;
        assertThat(List.of(old.getInt(extension - 4), old.getInt(extension)))
                .as("no upgrades, and a signed value")
                .containsExactly(0, 1);
        int proposal = valueCase == 4 ? 68 : 0;
        return ByteBuffer.allocate(batch.length + 8 + proposal)
                .put(batch, 0, extension)
                .putInt(header, 30)
                .putInt(valueCase)
                .putLong(millis)
                .put(new byte[proposal])
                .put(batch, extension + 4, batch.length - extension - 4)
                .array();
    }

    public static List<JsonNode> layouts() throws IOException {
        return lines(Files.readAllBytes(folder().resolve("xdr-layouts.jsonl")));
    }

    /** From the form that getEvents gives. */
    public static MockEvent mock(JsonNode event) {
        return new MockEvent(
                event.path("contractId").asText(),
                event.path("topic").valueStream().map(JsonNode::asText).toList(),
                event.path("value").asText(),
                null,
                event.path("inSuccessfulContractCall").asBoolean(true),
                event.path("type").asText("contract"));
    }

    private static List<JsonNode> lines(byte[] file) {
        return new String(file, UTF_8).lines().map(World::json).toList();
    }
}
