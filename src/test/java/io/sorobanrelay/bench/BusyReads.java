package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.support.World;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The streams' API while the service takes in more events as fast as it can, and its dearest request. */
record BusyReads(World world, Streams history, Figures figures, String url) {
    private static final Duration LENGTH = Duration.ofSeconds(2);

    void measure() throws InterruptedException {
        List<Reads.Kind> kinds = List.of(Streams.NEWEST, Streams.BY_SENDER);
        Map<Reads.Kind, Load> quiet = new HashMap<>();
        kinds.forEach(kind -> quiet.put(kind, Load.run(url, LENGTH, kind.paths())));
        totals("");

        history.pages().close(world, history.events() + history.later);
        await().atMost(World.PATIENCE).until(() -> stored() > history.events());
        for (Reads.Kind kind : kinds) {
            figures.add(
                    world.database().dialect() + ", " + kind.name() + " while ingesting, share of quiet",
                    Load.run(url, LENGTH, kind.paths()).perSecond()
                            / quiet.get(kind).perSecond());
        }
        totals(" while ingesting");
        assertThat(stored()).as("there was more to ingest to the end").isLessThan(history.events() + history.later);
        while (stored() < history.events() + history.later) {
            TimeUnit.MILLISECONDS.sleep(200);
        }
        history.check(world, history.events() + history.later, history.all);
        history.checkReads(world, url, history.all);
    }

    private long stored() {
        return ControlTable.lastSeq(world.database());
    }

    private void totals(String when) {
        Load load =
                Load.run(url, LENGTH, random -> "/streams?includeTotal=true&minAmount=" + random.nextLong(1L << 40));
        String name = world.database().dialect() + ", includeTotal with a new minAmount" + when;
        figures.add(name + ", answers a second", load.perSecond());
        figures.add(name + ", 503s", (double) load.refused());
        figures.add(name + ", slowest of either in ms", load.slowestMillis());
    }
}
