package io.sorobanrelay.mock;

import io.sorobanrelay.config.ChainSettings;
import java.time.Duration;
import java.util.List;

/** Plays the scenario onto a mock chain, closing ledgers as time passes, and then keeps it alive with new claims. */
public final class DemoChain implements AutoCloseable {
    private static final Duration SCENARIO_STEP = Duration.ofMillis(600);
    private static final Duration LEDGER = Duration.ofSeconds(5);
    private static final List<String> CATEGORIES = List.of("crypto", "sports", "weather", "science");

    private final MimirScenario mimir = new MimirScenario(ChainSettings.MOCK_MARKET, ChainSettings.MOCK_SQUAD);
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

    private List<MockEvent> later(int step, long time) {
        long claim = 8L + step / 4;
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
