package io.sorobanrelay.sim;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Names the {@link Pools}. The events that named the first few are pruned. */
final class Factory extends Edited {
    private static final String CONTRACT = Vals.contract("factory");

    final List<String> pools = new ArrayList<>();

    /** What its definition calls the address of a new pool. */
    volatile String field = "pool";

    Factory(Stage stage, long seed) {
        super(stage, "factory", seed);
    }

    @Override
    List<MockEvent> next(Random chain, boolean old) {
        if (!pools.isEmpty() && chain.nextInt(old ? 5 : 10) > 0) {
            return List.of();
        }
        pools.add(Vals.contract("pool" + pools.size()));
        return List.of(MockEvent.of(CONTRACT, "made", List.of(), Vals.address(pools.get(pools.size() - 1))));
    }

    @Override
    String head() {
        return "id: " + CONTRACT + "\nstartLedger: " + World.START + "\nevents: {made: {value: bare, fields: {" + field
                + ": address}}}\n";
    }

    @Override
    List<String> tail() {
        return List.of();
    }

    /** The pools' file depends on this one, so the pools deal the edit that changes both. */
    @Override
    Map<String, Runnable> edits() {
        return Map.of();
    }
}
