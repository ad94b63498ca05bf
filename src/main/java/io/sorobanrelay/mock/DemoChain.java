package io.sorobanrelay.mock;

import io.sorobanrelay.plugin.mimir.MimirScenario;
import io.sorobanrelay.plugin.tricklepay.StreamScenario;
import io.sorobanrelay.source.RpcSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Plays the scenario onto a mock chain, closing ledgers as time passes, and then keeps it alive with new claims. */
public final class DemoChain implements AutoCloseable {
    private static final Duration SCENARIO_STEP = Duration.ofMillis(600);
    private static final Duration LEDGER = Duration.ofSeconds(5);
    private static final List<String> CATEGORIES = List.of("crypto", "sports", "weather", "science");

    private static final List<String> QUESTIONS = List.of(
            "Will XLM end the month higher?",
            "Will the final go to penalties?",
            "Will it snow in Lisbon?",
            "Will the probe land on time?");
    private static final long FIRST_LATER_CLAIM = 8;

    private final MimirScenario mimir = new MimirScenario(RpcSettings.MOCK_MARKET, RpcSettings.MOCK_SQUAD);
    private final MockChain chain;
    private final StreamScenario streams;
    private final boolean malformed;
    private final boolean goesOn;
    private final Thread player = new Thread(this::play, "demo-chain");

    public DemoChain(MockChain chain, boolean malformed, boolean goesOn) {
        this.chain = chain;
        this.malformed = malformed;
        this.goesOn = goesOn;
        this.streams = new StreamScenario(chain, StreamScenario.CONTRACT);
        chain.run(MimirScenario.FIRST_LEDGER - 1, streams::opening);
        chain.storage().deploy(mimir.market(), DemoChain::laterClaim);
    }

    /** How many messages the scenario causes. */
    public int announcements() {
        return MimirScenario.ANNOUNCEMENTS;
    }

    public void start() {
        player.start();
    }

    private void play() {
        try {
            for (var ledger : mimir.ledgers(malformed).entrySet()) {
                chain.close(ledger.getKey(), ledger.getValue());
                Thread.sleep(SCENARIO_STEP.toMillis());
            }
            for (int step = 0; goesOn; step++) {
                Thread.sleep(LEDGER.toMillis());
                int turn = step;
                chain.run(time -> later(turn, time));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The scenario's own claims have no entry, as if archived, so their messages show how one reads without its question. */
    private static @Nullable SCVal laterClaim(SCVal key) {
        long id = key.getVec() == null
                ? 0
                : Scv.fromUint64(key.getVec().getSCVec()[1]).longValue();
        return id < FIRST_LATER_CLAIM ? null : MimirScenario.claim(QUESTIONS.get((int) (id % QUESTIONS.size())), false);
    }

    private List<MockEvent> later(int step, long time) {
        long claim = FIRST_LATER_CLAIM + step / 4;
        return List.of(
                switch (step % 4) {
                    case 0 -> mimir.claimCreated(claim, CATEGORIES.get(step / 4 % CATEGORIES.size()));
                    case 2 -> mimir.claimChallenged(claim, 5_000_000 * (claim % 9 + 1));
                    default -> streams.nextWithdrawal(time);
                });
    }

    @Override
    public void close() {
        player.interrupt();
    }
}
