package io.sorobanrelay.sim;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** The contracts that a factory names, with a table. */
final class Pools extends Edited {
    private final Factory factory;
    private int known;
    private long count;

    Pools(Stage stage, long seed, Factory factory) {
        super(stage, "pools", seed);
        this.factory = factory;
    }

    /** A new pool has an event in the ledger that named it. */
    @Override
    List<MockEvent> next(Random chain, boolean old) {
        List<String> born = factory.pools.subList(known, factory.pools.size());
        known = factory.pools.size();
        return Stream.concat(born.stream(), Stream.of(factory.pools.get(chain.nextInt(known))))
                .map(pool -> MockEvent.of(pool, "swap", List.of(), Vals.u32(++count)))
                .toList();
    }

    @Override
    String head() {
        return "discover: {contract: factory, event: made, field: " + factory.field
                + "}\nevents: {swap: {value: bare, fields: {n: u32}}}\n";
    }

    @Override
    List<String> tail() {
        return List.of("tables: {sums: {event: swap, key: {who: event.contractId}, add: {total: n}}}\n");
    }

    @Override
    Map<String, Runnable> edits() {
        Map<String, Runnable> edits = super.edits();
        // The two files do not fit each other until both are written.
        edits.put("discover's field renamed", () -> {
            instances.whileNoneStarts(() -> {
                factory.field = "pair";
                factory.write();
                write();
            });
            awaitStored(any -> true);
        });
        return edits;
    }
}
