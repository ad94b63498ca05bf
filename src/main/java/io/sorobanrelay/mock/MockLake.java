package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdCompressCtx;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.mock.state.MockTransaction;
import io.sorobanrelay.platform.common.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.stellar.sdk.StrKey;

/** Every ledger of a {@link MockChain} as a SEP-54 lake. Each event is a transaction of its own. */
public record MockLake(MockChain chain, int ledgersPerBatch, int batchesPerPartition) {
    private static final Pattern BATCH = Pattern.compile(".*--(\\d{1,10})(-\\d+)?\\.xdr\\.zst");

    /** As the public lakes of Mainnet are laid out. */
    public MockLake(MockChain chain) {
        this(chain, 1, 64_000);
    }

    /** Empty for any name but the exact one of a batch whose ledgers have all closed. */
    public Optional<byte[]> file(String name) {
        if (name.equals(".config.json")) {
            return Optional.of(Json.bytes(Json.object()
                    .put("networkPassphrase", chain.network().passphrase())
                    .put("version", "0.2.0")
                    .put("compression", "zstd")
                    .put("ledgersPerBatch", ledgersPerBatch)
                    .put("batchesPerPartition", batchesPerPartition)));
        }
        Matcher batch = BATCH.matcher(name);
        long first = batch.matches() ? Long.parseLong(batch.group(1)) : 0;
        long last = first + ledgersPerBatch - 1;
        return last < 2 || last > chain.window().latest() || !name.equals(nameOf(first))
                ? Optional.empty()
                : Optional.of(compress(batch(Math.max(2, first), last)));
    }

    /** With a checksum, as real files have. */
    public static byte[] compress(byte[] xdr) {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
            return zstd.setChecksum(true).compress(xdr);
        }
    }

    /** Of the file that holds a ledger. */
    public String nameOf(long ledger) {
        long span = (long) ledgersPerBatch * batchesPerPartition;
        return (batchesPerPartition == 1 ? "" : range(ledger, span) + "/") + range(ledger, ledgersPerBatch)
                + ".xdr.zst";
    }

    private static String range(long ledger, long size) {
        long first = ledger / size * size;
        return String.format(Locale.ROOT, "%08X--%d", 0xFFFFFFFFL - first, first)
                + (size == 1 ? "" : "-" + (first + size - 1));
    }

    /** A {@code LedgerCloseMetaBatch}, before it is compressed. */
    public byte[] batch(long first, long last) {
        Xdr out = new Xdr().ints(first, last, last - first + 1);
        for (long ledger = first; ledger <= last; ledger++) {
            ledger(out, ledger);
        }
        return out.bytes.toByteArray();
    }

    /** The RPC's method, which serves the same ledgers as far as it keeps them. */
    ObjectNode getLedgers(JsonNode params, boolean olderToo) {
        LedgerWindow window = chain.window();
        JsonNode cursor = params.at("/pagination/cursor");
        long first = cursor.isTextual()
                ? cursor.asLong() + 1
                : params.path("startLedger").asLong();
        long limit = params.at("/pagination/limit").asLong(50);
        if (cursor.isTextual() && params.has("startLedger")) {
            throw new RpcRefusal(-32600, "ledger ranges and cursor cannot both be set");
        }
        if (limit > 200) {
            throw new RpcRefusal(-32600, "limit must not exceed 200");
        }
        if (!window.contains(first) && !(olderToo && first >= 2 && first < window.oldest())) {
            throw new RpcRefusal(
                    cursor.isTextual() ? -32602 : -32600,
                    "start ledger must be between the oldest ledger: " + window.oldest() + " and the latest ledger: "
                            + window.latest() + " for this rpc instance");
        }
        long last = Math.min(window.latest(), first + limit - 1);
        ObjectNode result = Json.object();
        for (long ledger = first; ledger <= last; ledger++) {
            result.withArrayProperty("ledgers")
                    .addObject()
                    .put("hash", HexFormat.of().formatHex(chain.hash(ledger)))
                    .put("sequence", ledger)
                    .put("ledgerCloseTime", Long.toString(chain.closedAt(ledger)))
                    .put("headerXdr", header(new Xdr(), ledger).bytes.toByteArray())
                    .put("metadataXdr", ledger(new Xdr(), ledger).bytes.toByteArray());
        }
        // Here alone the two times are numbers.
        return result.put("cursor", Long.toString(last))
                .put("latestLedger", window.latest())
                .put("latestLedgerCloseTime", chain.closeTime(window.latest()))
                .put("oldestLedger", window.oldest())
                .put("oldestLedgerCloseTime", chain.closeTime(window.oldest()));
    }

    private Xdr header(Xdr out, long ledger) {
        long closed = chain.closedAt(ledger);
        out.raw(chain.hash(ledger)).ints(chain.protocol()).raw(chain.hash(ledger - 1));
        out.zeros(32).ints(closed >>> 32, closed, 0); // a transaction set's hash, the close time, no upgrades
        if (chain.protocol() < 30) {
            out.ints(1);
        } else {
            out.ints(3, (closed * 1000) >>> 32, closed * 1000);
        }
        return out.zeros(40).zeros(64).ints(ledger).zeros(176); // an empty signature, and the rest
    }

    private Xdr ledger(Xdr out, long ledger) {
        List<MockChain.Placed> events = chain.eventsIn(ledger);
        header(out.ints(2, 0), ledger); // meta v2 with no extension
        List<MockTransaction> calls = chain.callsIn(ledger);
        // A transaction set of one phase and one component. It has only the calls' envelopes, and not in the order of
        // their results.
        out.ints(1).zeros(32).ints(1, 0, 1, 0, 0, calls.size());
        calls.stream()
                .sorted(Comparator.comparing(MockTransaction::hash))
                .forEach(call -> out.raw(call.envelope().bytes()));
        out.ints(events.size() + calls.size());
        events.forEach(event -> transaction(out, event));
        calls.forEach(call -> out.raw(call.meta(chain.hasDiagnostics()).bytes()));
        return out.zeros(20); // no upgrades, SCP messages or evictions
    }

    private static void transaction(Xdr out, MockChain.Placed placed) {
        MockEvent event = placed.event();
        String hash =
                placed.txHash().matches("\\p{XDigit}{64}") ? placed.txHash() : DigestUtils.sha256Hex(placed.txHash());
        out.ints(0)
                .raw(HexFormat.of().parseHex(hash))
                .zeros(8)
                .ints(event.inSuccessfulCall() ? 0 : -1, 0, 0); // its result
        out.ints(0, 4, 0, 0); // no fee changes, and meta v4
        if (event.isFeeOfAFailure()) {
            out.ints(0, 0, 0, 1, 1); // no operation, and one event after the transaction
        } else {
            out.ints(1, 0, 0, 1); // one operation, which changes nothing and has one event
        }
        out.ints(0, 1)
                .raw(StrKey.decodeContract(event.contractId()))
                .ints(event.type().equals("system") ? 0 : 1, 0, event.topics().size());
        Stream.concat(event.topics().stream(), Stream.of(event.value()))
                .forEach(value -> out.raw(Base64.getDecoder().decode(value)));
        out.zeros(event.isFeeOfAFailure() ? 8 : 20); // its other lists are empty
    }

    private static final class Xdr {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Xdr ints(long... values) {
            LongStream.of(values)
                    .forEach(value ->
                            raw(ByteBuffer.allocate(4).putInt((int) value).array()));
            return this;
        }

        Xdr zeros(int count) {
            return raw(new byte[count]);
        }

        Xdr raw(byte[] more) {
            bytes.writeBytes(more);
            return this;
        }
    }

    /** Answers a GET below a path. */
    public void serve(HttpExchange exchange, String root) throws IOException {
        Optional<byte[]> file = file(exchange.getRequestURI().getPath().substring(root.length()));
        LoopbackServer.reply(
                exchange, file.isPresent() ? 200 : 404, "application/octet-stream", file.orElse(new byte[0]));
    }
}
