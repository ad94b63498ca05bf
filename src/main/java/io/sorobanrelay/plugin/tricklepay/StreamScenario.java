package io.sorobanrelay.plugin.tricklepay;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.LongStream;

/** A few streams in each status, and the withdrawals that keep them moving. */
public final class StreamScenario {
    public static final String CONTRACT = Vals.contract("tricklepay");
    public static final String EMPLOYER = Vals.account("employer");

    /** Of the opening, apart from its withdrawals. */
    static final int ANNOUNCEMENTS = 5;

    private static final long HOUR = 3600;
    private static final BigInteger CANCELLED = BigInteger.valueOf(3);

    private final StreamContract contract;
    private final String token;

    public StreamScenario(MockChain chain, String contractId) {
        contract = new StreamContract(contractId);
        chain.storage().deploy(contractId, contract);
        token = chain.storage().deploy(TokenScenario.USDC, chain.network());
    }

    public List<MockEvent> opening(long now) {
        return List.of(
                create("ada", 50_000_000_000L, now - HOUR, now - HOUR / 2, now + HOUR),
                create("grace", 12_000_000_000L, now - 48 * HOUR, now - 48 * HOUR, now - 24 * HOUR),
                create("edsger", 90_000_000_000L, now + HOUR, now + 24 * HOUR, now + 720 * HOUR),
                create("barbara", 8_000_000_000L, now - 2 * HOUR, now - 2 * HOUR, now + 6 * HOUR),
                withdraw(BigInteger.ONE, now),
                withdraw(BigInteger.ZERO, now),
                contract.cancel(CANCELLED, now));
    }

    /** A withdrawal in every other ledger, and one top-up. */
    List<MockEvent> later(int step, long now) {
        if (step == 2) {
            return List.of(contract.topUp(BigInteger.ZERO, BigInteger.valueOf(10_000_000_000L)));
        }
        return step % 2 == 0 ? List.of() : List.of(withdraw(BigInteger.ZERO, now));
    }

    /** Takes half of what is there. */
    private MockEvent withdraw(BigInteger id, long now) {
        StreamContract.Entry stream = requireNonNull(contract.streams().get(id));
        return contract.withdraw(
                id, stream.vestedAt(now).subtract(stream.withdrawn).shiftRight(1));
    }

    private MockEvent create(String seed, long total, long start, long cliff, long end) {
        BigInteger[] terms = LongStream.of(total, start, cliff, end)
                .mapToObj(BigInteger::valueOf)
                .toArray(BigInteger[]::new);
        return contract.create(
                new StreamContract.Entry(EMPLOYER, Vals.account(seed), token, terms[0], terms[1], terms[2], terms[3]),
                true);
    }
}
