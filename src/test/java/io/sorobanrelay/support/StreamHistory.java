package io.sorobanrelay.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Drives the model of the contract through a seeded history, and says what the API must then answer. */
public final class StreamHistory {
    public static final String CONTRACT = Vals.contract("streams");
    public static final List<String> ACCOUNTS =
            List.of(Vals.account("a"), Vals.account("b"), Vals.account("c"), Vals.contract("d"));
    public static final List<String> TOKENS = List.of(Vals.contract("x"), Vals.contract("y"));
    public static final BigInteger MAX_U64 = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
    public static final BigInteger MAX_I128 = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);

    public final StreamContract contract = new StreamContract(CONTRACT);

    private final Random random;

    public StreamHistory(MockChain chain, long seed) {
        random = new Random(seed);
        chain.storage().deploy(CONTRACT, contract);
    }

    public static StreamContract.Entry entry(long total, long start, long cliff, long end) {
        return new StreamContract.Entry(
                ACCOUNTS.get(0),
                ACCOUNTS.get(1),
                TOKENS.get(0),
                BigInteger.valueOf(total),
                BigInteger.valueOf(start),
                BigInteger.valueOf(cliff),
                BigInteger.valueOf(end));
    }

    public List<MockEvent> calls(int count, long time) {
        return Stream.generate(() -> call(time)).limit(count).toList();
    }

    private MockEvent call(long time) {
        int size = contract.streams().size();
        if (size == 0 || random.nextInt(5) == 0) {
            return contract.create(newStream(time), random.nextInt(10) > 0);
        }
        BigInteger id = BigInteger.valueOf(random.nextInt(size));
        StreamContract.Entry stream = contract.streams().get(id);
        int choice = random.nextInt(10);
        if (choice < 2 && !stream.cancelled) {
            return contract.cancel(id, time);
        }
        if (choice == 2 && !stream.cancelled) {
            return contract.topUp(id, upTo(MAX_I128.subtract(stream.total).min(stream.total)));
        }
        if (choice == 3) {
            return contract.transfer(id, pick(ACCOUNTS));
        }
        return contract.withdraw(id, upTo(stream.vestedAt(time).subtract(stream.withdrawn)));
    }

    private StreamContract.Entry newStream(long time) {
        BigInteger total = pick(List.of(
                BigInteger.ONE,
                MAX_I128,
                BigInteger.valueOf(Long.MAX_VALUE),
                BigInteger.TWO.pow(63),
                upTo(MAX_I128),
                upTo(BigInteger.TEN.pow(22)),
                upTo(BigInteger.TEN.pow(12)),
                upTo(BigInteger.TEN.pow(4))));
        BigInteger near = BigInteger.valueOf(time - 200 + random.nextInt(400));
        BigInteger start = pick(List.of(near, near, near, near, BigInteger.ZERO, BigInteger.TWO.pow(63)));
        BigInteger end = random.nextInt(8) == 0 ? MAX_U64 : start.add(BigInteger.valueOf(1 + random.nextInt(400)));
        BigInteger cliff = random.nextBoolean() ? start : start.add(upTo(end.subtract(start)));
        return new StreamContract.Entry(pick(ACCOUNTS), pick(ACCOUNTS), pick(TOKENS), total, start, cliff, end);
    }

    private BigInteger upTo(BigInteger max) {
        return new BigInteger(130, random).mod(max.add(BigInteger.ONE));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Every stream as the API must give it, highest id first. */
    public List<JsonNode> expected(long now) {
        List<JsonNode> all = new ArrayList<>();
        contract.streams().descendingMap().forEach((id, stream) -> {
            BigInteger vested = stream.vestedAt(now);
            BigInteger time = BigInteger.valueOf(now);
            String status = time.compareTo(stream.start) < 0
                    ? "pending"
                    : time.compareTo(stream.end) < 0 ? "streaming" : "completed";
            all.add(Json.object()
                    .put("id", "" + id)
                    .put("sender", stream.sender)
                    .put("recipient", stream.recipient)
                    .put("token", stream.token)
                    .put("totalAmount", "" + stream.total)
                    .put("withdrawn", "" + stream.withdrawn)
                    .put("vested", "" + vested)
                    .put("withdrawable", "" + vested.subtract(stream.withdrawn))
                    .put("locked", "" + stream.total.subtract(vested))
                    .put(
                            "progress",
                            stream.total.signum() == 0
                                    ? 10_000
                                    : vested.multiply(BigInteger.valueOf(10_000))
                                            .divide(stream.total)
                                            .intValue())
                    .put("startTime", "" + stream.start)
                    .put("endTime", "" + stream.end)
                    .put("cliffTime", "" + stream.cliff)
                    .put("cancelled", stream.cancelled)
                    .put("status", stream.cancelled ? "cancelled" : status));
        });
        return all;
    }

    /** Without the keys that move with the clock. */
    public static List<JsonNode> stored(List<JsonNode> streams) {
        streams.forEach(stream ->
                ((ObjectNode) stream).remove(List.of("vested", "withdrawable", "locked", "progress", "status")));
        return streams;
    }

    public static String sum(Collection<JsonNode> streams, String key) {
        return streams.stream()
                .map(stream -> new BigInteger(stream.path(key).asText()))
                .reduce(BigInteger.ZERO, BigInteger::add)
                .toString();
    }

    /** Follows nextCursor to the end. */
    public static List<JsonNode> listAll(World world, String url) {
        List<JsonNode> all = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page =
                    World.json(world.request("GET", url + "&cursor=" + cursor).body());
            assertThat(page.has("streams")).as("%s", page).isTrue();
            page.path("streams").forEach(all::add);
            cursor = page.path("nextCursor").asText();
        } while (!cursor.isEmpty());
        return all;
    }
}
