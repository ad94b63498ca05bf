package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;

/** Java's default heap in a container of 512 MB. */
@Tag("long")
class ReadersIT {
    @TempDir
    Path dir;

    @Test
    void aHundredReadersOfLargeEventsFitInASmallHeap() throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            try (Database database = Stored.migrate(world.config())) {
                String own = Vals.contract("own");
                world.set("WATCH_CONTRACT_IDS=" + own);
                long watch = Stored.watch(database, own);
                MockEvent large = MockEvent.of(own, "large", List.of(), Scv.toBytes(new byte[8192]));
                Stored.store(
                        database,
                        IntStream.range(0, 1000)
                                .mapToObj(n ->
                                        StoredEvent.of(watch, Schema.none(own).decode(Events.at(1, n, large))))
                                .toList());
            }
            List<String> flags = List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1");
            try (JarProcess relay = JarProcess.java(dir, world.env, flags, "run")) {
                String url = relay.url();
                List<CompletableFuture<Integer>> readers = IntStream.range(0, 100)
                        .mapToObj(n -> CompletableFuture.supplyAsync(
                                () -> world.request("GET", url + "/events?limit=1000")
                                        .statusCode(),
                                task -> new Thread(task).start()))
                        .toList();
                assertThat(readers).map(CompletableFuture::join).contains(200).isSubsetOf(200, 503);
                assertThat(World.json(world.request("GET", url + "/events?limit=10")
                                        .body())
                                .path("events"))
                        .hasSize(10);
                assertThat(world.request("GET", url + "/livez").statusCode()).isEqualTo(200);
                assertThat(relay.out() + relay.err()).doesNotContain("OutOfMemory");
            }
        }
    }
}
