package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The API of today's jar and of the earlier release, on the same history. They take turns, so that the machine's moods fall on both. */
record Reads(World world, History history, Figures figures, JarProcess relay) {
    private static final int TURNS = 5;
    private static final Duration LENGTH = Duration.ofSeconds(1);

    private static final int MOST_WARM_UPS = 20;

    /** @param paths each with a query, to which {@link Load} adds a parameter */
    record Kind(String name, Function<Random, String> paths) {}

    static final Kind LIVE = new Kind("/livez", random -> "/livez?");

    void compareWith(JarProcess earlier) throws InterruptedException {
        String earlierUrl = earlier.url();
        String url = relay.url();

        history.checkReads(world, earlierUrl);
        history.checkReads(world, url);
        // The cheapest route has the code that all of them share compiled soonest.
        warmUp(earlier, LIVE);
        warmUp(relay, LIVE);
        for (Kind kind : history.reads()) {
            warmUp(earlier, kind);
            warmUp(relay, kind);
            List<Load> before = new ArrayList<>();
            List<Load> now = new ArrayList<>();
            for (int turn = 0; turn < TURNS; turn++) {
                before.add(Load.run(earlierUrl, LENGTH, kind.paths()));
                now.add(Load.run(url, LENGTH, kind.paths()));
            }
            String name = world.database().dialect() + ", " + kind.name();
            figures.add(name + " before, a second", median(before).perSecond());
            figures.add(name, median(now));
            figures.add(
                    name + ", times before",
                    median(now).perSecond() / median(before).perSecond());
        }
    }

    /** Under load the JIT compiler gets little of two cores. So it is let finish after each round, until a round leaves it nothing to do. */
    static void warmUp(JarProcess server, Kind kind) throws InterruptedException {
        String url = server.url();
        for (int round = 0, idleRounds = 0; round < MOST_WARM_UPS && idleRounds < 3; round++) {
            Load.run(url, LENGTH, kind.paths());
            idleRounds++;
            while (isBusy(server)) {
                idleRounds = 0;
            }
        }
    }

    private static boolean isBusy(JarProcess server) throws InterruptedException {
        Duration before = server.processorTime();
        TimeUnit.MILLISECONDS.sleep(100);
        return server.processorTime().minus(before).toMillis() > 40;
    }

    private static Load median(List<Load> loads) {
        assertThat(loads).allMatch(load -> load.refused() == 0);
        return loads.stream()
                .sorted(Comparator.comparing(Load::perSecond))
                .toList()
                .get(loads.size() / 2);
    }
}
