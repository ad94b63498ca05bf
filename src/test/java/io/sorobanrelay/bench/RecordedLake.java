package io.sorobanrelay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdOutputStream;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.support.Captures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The recorded Mainnet ledgers of protocol 23 and later, repeated under new numbers, as a lake. */
final class RecordedLake {
    /** Holds a batch's numbers and its ledger's header. */
    private static final int HEAD_BYTES = 1024;

    private final List<Recorded> recorded = new ArrayList<>();
    private final MockLake names = new MockLake(new MockChain(Network.MAINNET, Clock.systemUTC()));

    /** A file is two zstd frames, so that only its head is compressed anew. */
    private record Recorded(long ledger, ByteBuffer head, ByteBuffer rest, Map<String, Long> events) {}

    RecordedLake() throws IOException {
        List<JsonNode> events = Captures.ledgerEvents();
        for (var file : Captures.ledgerFiles().tailMap(63_000_000L).entrySet()) {
            byte[] xdr = Captures.decompress(file.getValue());
            ByteArrayOutputStream rest = new ByteArrayOutputStream();
            try (OutputStream out = new ZstdOutputStream(rest).setChecksum(true)) {
                out.write(xdr, HEAD_BYTES, xdr.length - HEAD_BYTES);
            }
            recorded.add(new Recorded(
                    file.getKey(),
                    ByteBuffer.wrap(Arrays.copyOf(xdr, HEAD_BYTES)),
                    ByteBuffer.wrap(rest.toByteArray()),
                    events.stream()
                            .filter(event -> event.path("ledger").asLong() == file.getKey())
                            .collect(Collectors.groupingBy(
                                    event -> event.path("contractId").asText(), TreeMap::new, Collectors.counting()))));
        }
    }

    private Recorded of(long ledger) {
        return recorded.get((int) (ledger % recorded.size()));
    }

    /** One that has a single event in one of the recorded ledgers. */
    String rareContract() {
        return of(0).events.keySet().stream()
                .filter(id -> events(id, 0, recorded.size() - 1) == 1)
                .findFirst()
                .orElseThrow();
    }

    /** The number of the recorded ledger that stands in for this one. */
    long source(long ledger) {
        return of(ledger).ledger;
    }

    /** As getLedgers gives it. */
    byte[] meta(long ledger) throws IOException {
        byte[] batch = Captures.decompress(file(names.nameOf(ledger)).orElseThrow());
        return Arrays.copyOfRange(batch, 12, batch.length);
    }

    long events(String contract, long first, long last) {
        return LongStream.rangeClosed(first, last)
                .map(ledger -> of(ledger).events.getOrDefault(contract, 0L))
                .sum();
    }

    Optional<byte[]> file(String name) {
        if (!name.endsWith(".zst")) {
            return names.file(name);
        }
        long ledger = Long.parseLong(name.substring(name.lastIndexOf('-') + 1, name.indexOf(".xdr")));
        Recorded source = of(ledger);
        ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
        for (int at = 0; at < HEAD_BYTES; at += 4) {
            head.putInt(source.head.getInt(at) == source.ledger ? (int) ledger : source.head.getInt(at));
        }
        byte[] first = MockLake.compress(head.array());
        return Optional.of(ByteBuffer.allocate(first.length + source.rest.capacity())
                .put(first)
                .put(source.rest.duplicate())
                .array());
    }

    /** Gives the ledgers' files. */
    List<Path> write(Path folder, long first, long last) throws IOException {
        Files.write(
                Files.createDirectories(folder).resolve(".config.json"),
                file(".config.json").orElseThrow());
        List<Path> all = new ArrayList<>();
        for (long ledger = first; ledger <= last; ledger++) {
            Path file = folder.resolve(names.nameOf(ledger));
            TextFiles.createParent(file);
            all.add(Files.write(file, file(names.nameOf(ledger)).orElseThrow()));
        }
        return all;
    }
}
