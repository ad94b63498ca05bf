package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorRow;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamState;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.codec.digest.DigestUtils;

/** A stream contract's history as prepared getEvents pages: a quarter creates, the rest withdrawals and a few cancels. */
final class History {
    static final String CONTRACT = Vals.contract("benchmark");
    static final int ACCOUNTS = 2000;
    private static final int PER_LEDGER = 100;
    private static final long DAY = 86_400;

    final StreamContract contract = new StreamContract(CONTRACT);
    final int events;
    private final List<byte[]> ledgers = new ArrayList<>();

    History(int events) {
        this.events = events;
        Random random = new Random(1);
        List<String> accounts =
                IntStream.range(0, ACCOUNTS).mapToObj(History::account).toList();
        long now = Instant.now().getEpochSecond();
        for (int index = 0; index < events / PER_LEDGER; index++) {
            long time = now - 5L * (events / PER_LEDGER - index);
            StringJoiner json = new StringJoiner(",");
            for (int tx = 1; tx <= PER_LEDGER; tx++) {
                MockEvent event = call(random, accounts, time);
                EventId id = EventId.of(World.START + index, tx, 0, 0);
                json.add("{\"type\":\"contract\",\"ledger\":" + id.ledger() + ",\"ledgerClosedAt\":\""
                        + Instant.ofEpochSecond(time) + "\",\"contractId\":\"" + CONTRACT + "\",\"id\":\"" + id
                        + "\",\"operationIndex\":0,\"transactionIndex\":" + tx + ",\"txHash\":\""
                        + DigestUtils.sha256Hex(id.toString()) + "\",\"inSuccessfulContractCall\":true,\"topic\":[\""
                        + String.join("\",\"", event.topics()) + "\"],\"value\":\"" + event.value() + "\"}");
            }
            ledgers.add(json.toString().getBytes(UTF_8));
        }
    }

    static String account(int number) {
        return Vals.account("account" + number);
    }

    private MockEvent call(Random random, List<String> accounts, long time) {
        int streams = contract.streams().size();
        if (streams == 0 || random.nextInt(4) == 0) {
            BigInteger start = BigInteger.valueOf(time - 30 * DAY + random.nextLong(32 * DAY));
            return contract.create(
                    new StreamContract.Entry(
                            accounts.get(random.nextInt(ACCOUNTS)),
                            accounts.get(random.nextInt(ACCOUNTS)),
                            StreamHistory.TOKENS.get(random.nextInt(2)),
                            BigInteger.valueOf(1_000_000 + random.nextLong(1L << 40)),
                            start,
                            start,
                            start.add(BigInteger.valueOf(DAY + random.nextLong(90 * DAY)))),
                    true);
        }
        BigInteger id = BigInteger.valueOf(random.nextInt(streams));
        StreamContract.Entry stream = contract.streams().get(id);
        return random.nextInt(50) == 0 && !stream.cancelled
                ? contract.cancel(id, time)
                : contract.withdraw(
                        id, stream.vestedAt(time).subtract(stream.withdrawn).shiftRight(2));
    }

    long tip() {
        return World.START + ledgers.size();
    }

    /** Has the world's RPC serve it. Completes with the time of the first request. */
    CompletableFuture<Long> serve(World world, Duration latency) {
        CompletableFuture<Long> firstRequest = new CompletableFuture<>();
        world.chain.close(tip(), List.of());
        world.chain.storage().deploy(CONTRACT, contract);
        world.rpc.intercept((method, params, exchange) -> {
            if (!method.equals("getEvents")) {
                return false;
            }
            firstRequest.complete(System.nanoTime());
            EventId cursor = EventId.parse(params.at("/pagination/cursor").asText());
            int from = (int) Math.min(
                    ledgers.size(),
                    (cursor == null ? params.path("startLedger").asLong() : cursor.ledger() + 1) - World.START);
            int wanted = Math.max(1, params.at("/pagination/limit").asInt() / PER_LEDGER);
            List<byte[]> page = ledgers.subList(from, Math.min(ledgers.size(), from + wanted));
            byte[] head = ("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"latestLedger\":" + tip() + ",\"cursor\":\""
                            + (page.size() == wanted
                                    ? EventId.of(World.START + from + wanted - 1, PER_LEDGER, 0, 0)
                                    : EventId.endOf(tip()))
                            + "\",\"events\":[")
                    .getBytes(UTF_8);
            LockSupport.parkNanos(latency.toNanos());
            exchange.sendResponseHeaders(
                    200,
                    head.length
                            + page.stream()
                                    .mapToLong(ledger -> ledger.length + 1)
                                    .sum()
                            + 3);
            exchange.getResponseBody().write(head);
            for (int i = 0; i < page.size(); i++) {
                exchange.getResponseBody().write(page.get(i));
                exchange.getResponseBody().write(i + 1 < page.size() ? ',' : ' ');
            }
            exchange.getResponseBody().write("]}}".getBytes(UTF_8));
            return true;
        });
        return firstRequest;
    }

    /** Holds the database against the model. */
    void check(World world) {
        assertThat(world.count("events")).isEqualTo(events);
        assertThat(world.count("streams")).isEqualTo(contract.streams().size());
        for (int from = 0; from < contract.streams().size(); from += 20_000) {
            for (MirrorRow row : new StreamTable(world.database().dialect(), contract.contractId)
                    .read(
                            world.database(),
                            LongStream.range(from, from + 20_000)
                                    .mapToObj(BigInteger::valueOf)
                                    .toList())) {
                StreamContract.Entry model = contract.streams().get(row.id());
                assertThat(row.state())
                        .isEqualTo(new StreamState(
                                model.sender,
                                model.recipient,
                                model.token,
                                model.total,
                                model.withdrawn,
                                model.start,
                                model.end,
                                model.cliff,
                                model.cancelled));
            }
        }
    }
}
