package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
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

/** Java's default heap in a container of 512 MB. */
@Tag("long")
class ReadersIT {
    @TempDir
    Path dir;

    @Test
    void aHundredReadersOfLargeEventsFitInASmallHeap() throws Exception {
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            try (Database database = Stored.migrate(world.config())) {
                database.write(Query.of("""
with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 1000)
insert into events (seq, contract_id, event_id, ledger, tx_hash, in_successful_call, topics_xdr, value_xdr, value_json)
select n, 'other', 'v2:' || n, n, '', true, '', ?, ? from numbers""", "A".repeat(11_000), '"' + "x".repeat(8192) + '"'));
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
                assertThat(world.request("GET", url + "/livez").statusCode()).isEqualTo(200);
                assertThat(relay.out() + relay.err()).doesNotContain("OutOfMemory");
            }
        }
    }
}
