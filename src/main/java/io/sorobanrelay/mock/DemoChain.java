package io.sorobanrelay.mock;

import io.sorobanrelay.mock.state.MockCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Plays scenarios onto a mock chain, closing ledgers as time passes, and then keeps it alive. */
public final class DemoChain implements AutoCloseable {
    private static final Duration SCENARIO_STEP = Duration.ofMillis(600);
    private static final Duration LEDGER = Duration.ofSeconds(5);
    private final MockChain chain;
    private final List<Scenario> scenarios;
    private final boolean goesOn;
    private final Thread player = new Thread(this::play, "demo-chain");

    public DemoChain(MockChain chain, List<Scenario> scenarios, boolean goesOn) {
        this.chain = chain;
        this.scenarios = scenarios;
        this.goesOn = goesOn;
    }

    public void start() {
        player.start();
    }

    private void play() {
        Map<Long, List<MockEvent>> ledgers = new TreeMap<>();
        scenarios.forEach(one -> one.ledgers()
                .forEach((ledger, events) -> ledgers.computeIfAbsent(ledger, any -> new ArrayList<>())
                        .addAll(events)));
        try {
            for (var ledger : ledgers.entrySet()) {
                List<MockCall> calls = scenarios.stream()
                        .flatMap(one -> one.calls().getOrDefault(ledger.getKey(), List.of()).stream())
                        .toList();
                chain.call(ledger.getKey(), Scenario.CALLER, calls, ledger.getValue());
                Thread.sleep(SCENARIO_STEP.toMillis());
            }
            for (int step = 0; goesOn; step++) {
                Thread.sleep(LEDGER.toMillis());
                int turn = step;
                chain.run(time -> scenarios.stream()
                        .flatMap(one -> one.later().apply(turn, time).stream())
                        .toList());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        player.interrupt();
    }
}
