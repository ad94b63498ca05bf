package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.support.World;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import org.apache.commons.codec.digest.DigestUtils;

/** One contract's events as prepared getEvents pages, so that the mock RPC takes little of the processor. */
final class Pages {
    private static final int PER_LEDGER = 100;
    private static final int LEDGER_SECONDS = 5;

    private final String contractId;
    private final long firstTime;
    private final List<byte[]> ledgers = new ArrayList<>();
    private volatile int closed;

    /** @param most how many events there will be, so that the last of them closes about now */
    Pages(String contractId, int most) {
        this.contractId = contractId;
        this.firstTime = Instant.now().getEpochSecond() - (long) LEDGER_SECONDS * most / PER_LEDGER;
    }

    /** @param line gives the event's row for a {@link Baseline}, from its id and its transaction's hash */
    record Made(MockEvent event, BiFunction<EventId, String, String> line) {
        Made(MockEvent event) {
            this(event, (id, hash) -> "");
        }
    }

    /** The id of event number n. */
    static EventId id(int n) {
        return EventId.of(World.START + n / PER_LEDGER, 1 + n % PER_LEDGER, 0, 0);
    }

    static String hash(EventId id) {
        return DigestUtils.sha256Hex(id.toString());
    }

    /**
     * Prepares more ledgers.
     *
     * @param maker is given the close time
     * @param rows gets each event as a line for {@link Baseline}
     */
    void add(int events, LongFunction<Made> maker, Writer rows) throws IOException {
        for (int left = events; left > 0; left -= PER_LEDGER) {
            long time = firstTime + (long) LEDGER_SECONDS * ledgers.size();
            StringJoiner json = new StringJoiner(",");
            for (int tx = 1; tx <= PER_LEDGER; tx++) {
                Made made = maker.apply(time);
                EventId id = id(PER_LEDGER * ledgers.size() + tx - 1);
                String hash = hash(id);
                json.add("{\"type\":\"contract\",\"ledger\":" + id.ledger() + ",\"ledgerClosedAt\":\""
                        + Instant.ofEpochSecond(time) + "\",\"contractId\":\"" + contractId + "\",\"id\":\"" + id
                        + "\",\"operationIndex\":0,\"transactionIndex\":" + tx + ",\"txHash\":\"" + hash
                        + "\",\"inSuccessfulContractCall\":true,\"topic\":[\""
                        + String.join("\",\"", made.event().topics())
                        + "\"],\"value\":\"" + made.event().value() + "\"}");
                rows.write(made.line().apply(id, hash));
            }
            ledgers.add(json.toString().getBytes(UTF_8));
        }
    }

    /** Lets the RPC give the first so many events. */
    void close(World world, int events) {
        closed = events / PER_LEDGER;
        world.chain.close(World.START + closed - 1, List.of());
    }

    /** Has the world's RPC serve them. Completes with the time of the first request. */
    CompletableFuture<Long> serve(World world, Duration latency) {
        CompletableFuture<Long> firstRequest = new CompletableFuture<>();
        world.rpc.intercept((method, params, exchange) -> {
            if (method.equals("getEvents")) {
                firstRequest.complete(System.nanoTime());
                LockSupport.parkNanos(latency.toNanos());
                answer(params, exchange);
            }
            return method.equals("getEvents");
        });
        return firstRequest;
    }

    private void answer(JsonNode params, HttpExchange exchange) throws IOException {
        int end = closed;
        long tip = World.START + end - 1;
        EventId cursor = EventId.parse(params.at("/pagination/cursor").asText());
        int from = (int) Math.min(
                end, (cursor == null ? params.path("startLedger").asLong() : cursor.ledger() + 1) - World.START);
        int wanted = Math.max(1, params.at("/pagination/limit").asInt() / PER_LEDGER);
        List<byte[]> page = ledgers.subList(from, Math.min(end, from + wanted));
        EventId next = page.size() == wanted
                ? EventId.of(World.START + from + wanted - 1, PER_LEDGER, 0, 0)
                : EventId.endOf(tip);
        byte[] head = ("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"latestLedger\":" + tip + ",\"cursor\":\"" + next
                        + "\",\"events\":[")
                .getBytes(UTF_8);
        exchange.sendResponseHeaders(
                200,
                head.length
                        + page.stream().mapToLong(ledger -> ledger.length + 1).sum()
                        + 3);
        OutputStream body = new BufferedOutputStream(exchange.getResponseBody(), 256 << 10);
        body.write(head);
        for (int i = 0; i < page.size(); i++) {
            body.write(page.get(i));
            body.write(i + 1 < page.size() ? ',' : ' ');
        }
        body.write("]}}".getBytes(UTF_8));
        body.flush();
    }
}
