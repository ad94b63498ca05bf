package io.sorobanrelay.chain.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonParser;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.walk.Sieve;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockEntries;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.MovableClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Seeded damage to what an RPC gives. It may be read as something else or be refused, but never fails in another way. */
class DamagedRepliesTest {
    private static final String CONTRACT = Vals.contract("damaged");
    private static final int ROUNDS = 1500;

    private final Random random = new Random(Long.getLong("relay.seed", 1));
    private final MockChain chain = new MockChain(Network.TESTNET, new MovableClock());

    DamagedRepliesTest() {
        chain.close(9, List.of());
        chain.call(
                Calls.SENDER,
                List.of(Calls.write(
                        CONTRACT, Observed.Durability.INSTANCE, Calls.key("Admin"), Vals.address(CONTRACT))),
                List.of(TokenScenario.transfer(CONTRACT, 1)));
    }

    private byte[] damaged(byte[] sound) {
        byte[] bytes = random.nextInt(4) == 0 ? Arrays.copyOf(sound, 1 + random.nextInt(sound.length)) : sound.clone();
        bytes[random.nextInt(bytes.length)] =
                (byte) (random.nextBoolean() ? random.nextInt() : "\"{}[],0-".charAt(random.nextInt(8)));
        return bytes;
    }

    @Test
    void aPageOfLedgers() {
        try (MockRpc rpc = new MockRpc(chain, 0)) {
            byte[] sound = Json.bytes(
                    rpc.reply("getLedgers", Json.object().put("startLedger", 9)).get("result"));
            List<Throwable> failures = IntStream.range(0, ROUNDS)
                    .mapToObj(round -> catchThrowable(() -> {
                        try (JsonParser parser = Json.MAPPER.createParser(damaged(sound))) {
                            parser.nextToken();
                            new LedgerPageReader(
                                            new Position.FromLedger(9),
                                            Sieve.of(Selection.stateOf(Set.of(CONTRACT)), Network.TESTNET))
                                    .read(parser);
                        }
                    }))
                    .filter(Objects::nonNull)
                    .toList();
            assertThat(failures)
                    .hasSizeBetween(ROUNDS / 10, ROUNDS - 1)
                    .hasOnlyElementsOfTypes(RpcException.class, IOException.class);
        }
    }

    @Test
    void anEntry() {
        MockEntries entries = chain.storage().entries();
        List<Xdr> keys = new ArrayList<>(List.of(LedgerKeys.instance(CONTRACT)));
        for (String wallet : List.of(CONTRACT, Calls.SENDER)) {
            entries.hold(wallet, TokenScenario.USDC, Network.TESTNET, 5);
            keys.add(LedgerKeys.balance(wallet, TokenScenario.USDC, Network.TESTNET));
        }
        List<Function<Entries.Entry, Object>> readers =
                List.of(Entries.Entry::value, Entries.Entry::storage, Entries.Entry::code, Entries.Entry::balance);
        List<Throwable> failures = IntStream.range(0, 4 * ROUNDS)
                .mapToObj(round -> new Entries.Entry(
                        Xdr.of(damaged(entries.data(keys.get(round % 3))
                                        .orElseThrow()
                                        .bytes()))
                                .base64(),
                        0))
                .map(entry ->
                        catchThrowable(() -> readers.get(random.nextInt(4)).apply(entry)))
                .filter(Objects::nonNull)
                .toList();
        assertThat(failures).hasSizeBetween(ROUNDS / 10, 4 * ROUNDS - 1).hasOnlyElementsOfType(RpcException.class);
    }
}
