package io.sorobanrelay.jar;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.stellar.sdk.scval.Scv;

/** A factory that names more contracts than a small heap could hold as text. */
@Tag("long")
class BigFactoryIT {
    private static final String FACTORY = Vals.contract("factory");
    private static final int POOLS = 400_000;
    private static final int IN_AN_EVENT = 100;
    private static final int IN_A_LEDGER = 10_000;

    @TempDir
    Path dir;

    private static MockEvent made(int first) {
        return MockEvent.of(
                FACTORY,
                "made",
                List.of(),
                Scv.toVec(IntStream.range(first, first + IN_AN_EVENT)
                        .mapToObj(n -> Vals.address(pool(n)))
                        .toList()));
    }

    /** Has a neighbour, the first pool and the last one each emit a ping, and waits until all three are announced. */
    private static void untilHeard(World world, JarProcess relay, long first) {
        world.emit(ping(0, first), ping(1, first + 1), ping(POOLS, first + 2));
        List<Long> all = World.ids(1, first + 2);
        await().atMost(World.PATIENCE.multipliedBy(4))
                .failFast(() -> assertThat(relay.isAlive())
                        .as("alive:%n%s%s", relay.out(), relay.err())
                        .isTrue())
                .untilAsserted(
                        () -> assertThat(world.claims()).as(relay::out).containsExactlyInAnyOrderElementsOf(all));
    }

    @ParameterizedTest
    @EachDialect
    void itsPoolsAndItsNeighbourAreFollowedIn128MegabytesAndAfterARestart(Dialect dialect) throws Exception {
        try (World world = new World(dir, dialect, Clock.systemUTC())) {
            world.withoutMimir();
            world.set("JAVA_OPTS=-Xmx128m");
            world.write("contracts/neighbour.yaml", "id: " + pool(0) + PINGS + CHAT);
            world.write(
                    "contracts/factory.yaml",
                    "id: " + FACTORY + "\nevents: {made: {value: bare, fields: {pools: {items: address}}}}");
            world.write(
                    "contracts/pools.yaml", "discover: {contract: factory, event: made, field: pools}" + PINGS + CHAT);
            for (int first = 1; first <= POOLS; first += IN_A_LEDGER) {
                world.chain.close(IntStream.iterate(first, n -> n + IN_AN_EVENT)
                        .limit(IN_A_LEDGER / IN_AN_EVENT)
                        .mapToObj(BigFactoryIT::made)
                        .toList());
            }

            for (long first : List.of(1L, 4L)) {
                try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                    untilHeard(world, relay, first);
                    assertThat(World.json(world.request("GET", relay.url() + "/contracts")
                                            .body())
                                    .findValuesAsText("discovered"))
                            .contains("" + POOLS);
                    relay.terminate();
                    assertThat(relay.exitCode()).isZero();
                }
            }
        }
    }
}
