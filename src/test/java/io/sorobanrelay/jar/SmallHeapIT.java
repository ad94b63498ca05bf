package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Large events and long histories in the least heap that the docs allow. */
@Tag("long")
class SmallHeapIT {
    private static final String OWN = Vals.contract("own");

    @TempDir
    Path dir;

    @ParameterizedTest
    @EnumSource
    void largeEventsAndALookUpOverThousandsOfThemFitIn128Megabytes(Dialect dialect) throws Exception {
        try (World world = new World(dir, dialect, Clock.systemUTC())) {
            world.withoutMimir();
            world.write("contracts/own.yaml", "id: " + OWN + "\ndestinations: {chat: '-7'}\n" + """
                    lookups: {first: {event: note}}
                    events:
                      note: {topics: {n: u64, to: address}, value: bare, fields: {data: bytes}, subject: to, announce: false}
                      ping: {topics: {to: address}, subject: to, template: "first: {{first.n}}"}
                    """);
            SCVal to = Vals.address(Vals.account("busy"));
            for (int ledger = 0; ledger < 10; ledger++) {
                world.chain.close(LongStream.range(ledger * 1000L, ledger * 1000L + 1000)
                        .mapToObj(n -> MockEvent.of(
                                OWN,
                                "note",
                                List.of(Vals.u64(n + 1), to),
                                Scv.toBytes(new byte[n < 9000 ? 2048 : 8192])))
                        .toList());
            }
            world.emit(MockEvent.of(OWN, "ping", List.of(to), Scv.toVoid()));
            // As on a container network, where a service's name may have an underscore.
            Path hosts = Files.writeString(dir.resolve("hosts"), "127.0.0.1 stellar_rpc localhost\n");
            world.set("STELLAR_RPC_URL=" + world.rpc.url().replace("127.0.0.1", "stellar_rpc"));
            List<String> flags = List.of(
                    "-Xmx128m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-Djdk.net.hosts.file=" + hosts);
            try (JarProcess relay = JarProcess.java(dir, world.env, flags, "run")) {
                await().atMost(World.PATIENCE).until(() -> !world.posts.isEmpty() || !relay.isAlive());
                assertThat(world.posts)
                        .as(relay.out() + relay.err())
                        .singleElement()
                        .matches(post -> post.text().startsWith("first: 1\n"));
                assertThat(world.count("events")).isEqualTo(10_001);
                relay.terminate();
                assertThat(World.json(relay.awaitOut("(.*\"stopping.*)"))
                                .path("signal")
                                .asText())
                        .isEqualTo("SIGTERM");
            }
        }
    }
}
