package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class TricklePayIT {
    @TempDir
    Path dir;

    @Test
    void withOnlyTricklePaysVariablesItBackfillsBesideTheOldTablesAndServes() throws Exception {
        try (World world = new World(dir, Dialect.POSTGRESQL, Clock.systemUTC())) {
            StreamHistory history = new StreamHistory(world.chain, 7);
            IntStream.range(0, 500).forEach(ledger -> world.chain.run(time -> history.calls(200, time)));
            TestPostgres.executeIn(
                    world.env.get("DATABASE_URL"), "create table \"Stream\" as select 1 as \"streamId\"");
            Map<String, String> env = Configs.map(
                    "DATABASE_URL=" + world.env.get("DATABASE_URL"),
                    "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                    "NETWORK=testnet",
                    "SOROBAN_RPC_URL=" + world.rpc.url(),
                    "INDEXER_START_LEDGER=" + World.START,
                    "PORT=0",
                    "HOST=127.0.0.1",
                    "CORS_ORIGIN=https://app.test");

            try (JarProcess relay = JarProcess.launcher(dir, env, "run")) {
                String url = relay.url();
                await().atMost(World.PATIENCE.multipliedBy(2))
                        .until(() -> World.json(
                                        world.request("GET", url + "/status").body())
                                .at("/indexer/cursor")
                                .asText()
                                .equals(EventId.endOf(world.chain.window().latest())
                                        .toString()));

                assertThat(StreamHistory.stored(StreamHistory.listAll(world, url + "/streams?limit=100")))
                        .isEqualTo(StreamHistory.stored(history.expected(0)));
                assertThat(world.count("events")).isEqualTo(100_000);
                assertThat(world.count("public.\"Stream\"")).isOne();
                assertThat(world.request("GET", url + "/docs/swagger-ui-bundle.js")
                                .headers()
                                .allValues("Access-Control-Allow-Origin"))
                        .containsExactly("https://app.test");
                assertThat(relay.out()).containsPattern("\"module\":\"indexer\".*\"newEvents\":100000");
                relay.terminate();
                assertThat(relay.exitCode()).isZero();
            }
        }
    }
}
