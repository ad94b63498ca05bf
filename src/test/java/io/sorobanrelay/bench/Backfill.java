package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.TableStates;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One history read into an empty database, with the service left running for what is measured next. */
record Backfill(World world, History history, Figures figures, String name) {
    private static final Duration UNTIL_IDLE = Duration.ofSeconds(10);

    /** Gives the seconds from the first request for events until all are stored, in their tables and searchable. */
    double read(JarProcess relay, CompletableFuture<Long> firstRequest) throws InterruptedException {
        relay.url();
        while (!relay.out().contains("caught up")) {
            assertThat(relay.isAlive()).as(relay.err()).isTrue();
            TimeUnit.MILLISECONDS.sleep(50);
        }
        // The last few thousand wait for a segment of their own, and a search reads them directly.
        while (unsearchable(world) >= 4096 || !tablesAreBuilt(world)) {
            TimeUnit.MILLISECONDS.sleep(50);
        }
        double seconds = (double) (System.nanoTime() - firstRequest.join()) / 1e9;
        figures.add(name + ", seconds", seconds);
        figures.add(
                name + ", seconds of the service's processor time",
                (double) relay.processorTime().toMillis() / 1000);
        return seconds;
    }

    /** How many seqs the search index is behind the log. */
    static long unsearchable(World world) {
        return world.rows("select last_seq - seq as behind from control, readers where kind = 'SEARCH'")
                .get(0)
                .number("behind");
    }

    static boolean tablesAreBuilt(World world) {
        return TableStates.all(world.database()).stream().allMatch(table -> table.ready() && table.isCaughtUp())
                && TableStates.unindexed(world.database(), 5000).isEmpty();
    }

    void weigh(JarProcess relay) throws IOException, InterruptedException {
        TimeUnit.SECONDS.sleep(UNTIL_IDLE.toSeconds());
        figures.add(name + ", peak MB", (double) Benchmark.megabytes(relay, "VmHWM"));
        figures.add(name + ", idle MB", (double) Benchmark.megabytes(relay, "VmRSS"));
        String bytes = world.database().dialect() == Dialect.SQLITE
                ? "select page_count * page_size as bytes from pragma_page_count, pragma_page_size"
                : "select pg_database_size(current_database()) as bytes";
        figures.add(
                name + ", bytes on disk for each",
                (double) world.rows(bytes).get(0).number("bytes") / history.events());
    }
}
