package io.sorobanrelay.ingest.watch;

import static io.sorobanrelay.ingest.watch.GroupsTest.newPair;
import static io.sorobanrelay.ingest.watch.GroupsTest.ping;
import static io.sorobanrelay.ingest.watch.GroupsTest.pings;
import static io.sorobanrelay.ingest.watch.GroupsTest.pool;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class SuccessionTest {
    private static final String FACTORY = Vals.contract("factory");
    private static final String PINGS = GroupsTest.PINGS;
    private static final String DISCOVER = GroupsTest.DISCOVER;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/factory.yaml", "extends: soroswap-factory\nid: " + FACTORY);
        return rig;
    }

    private void remove(String name) throws IOException {
        Files.delete(dir.resolve("data/contracts/" + name + ".yaml"));
    }

    @ParameterizedTest
    @EnumSource
    void aRenamedGroupKeepsWhatItDiscoveredAndSoDoesARenamedFactory(Dialect dialect) throws IOException {
        try (Rig rig = rig(dialect)) {
            rig.write("contracts/old.yaml", DISCOVER + PINGS);
            rig.start("EVENT_RETENTION_DAYS=1").emit(newPair(1));
            rig.settle();
            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(rig.count("events")).isZero());
            rig.emit(ping(1, 1));
            rig.settle();
            rig.stop();

            rig.emit(ping(1, 2));
            rig.chain.close(World.START + 5000, List.of());
            remove("old");
            rig.write("contracts/pools.yaml", DISCOVER + PINGS);
            rig.write("contracts/factory.yaml", "extends: soroswap-factory\nids: " + FACTORY);
            rig.start().emit(ping(1, 3));
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 3));
            rig.until(() -> assertThat(pings(rig)).isEqualTo(World.ids(1, 3)));
            assertThat(rig.contract("pools").path("discovered").asInt()).isOne();
            assertThat(rig.contract("pools").path("missing")).isEmpty();
        }
    }

    @Test
    void aGroupFindsWhatWasNamedWhileItWasAwayAndWhatAnAdoptingFactoryHadStored() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.write("contracts/pools.yaml", DISCOVER + PINGS);
            rig.start().settle();
            rig.until(() -> assertThat(rig.count("readers where kind = 'DISCOVERY' and seq = " + Reader.LIVE))
                    .isOne());
            rig.stop();
            remove("pools");
            rig.start().emit(newPair(1));
            rig.settle();
            rig.edit("pools.yaml", DISCOVER + PINGS, "pools");
            rig.until(() ->
                    assertThat(rig.contract("pools").path("discovered").asInt()).isOne());

            rig.stop();
            rig.write("contracts/factory.yaml", "extends: soroswap-factory\nids: " + FACTORY);
            rig.write("contracts/more.yaml", DISCOVER);
            rig.start()
                    .until(() -> assertThat(
                                    rig.contract("more").path("discovered").asInt())
                            .isOne());
        }
    }

    @ParameterizedTest
    @EnumSource
    void theLaggingOneOfTwoThatAreMergedLosesNoMessage(Dialect dialect) throws IOException {
        try (Rig rig = rig(dialect)) {
            rig.write("contracts/a.yaml", "id: " + pool(0) + PINGS);
            rig.write("contracts/b.yaml", "id: " + pool(1) + PINGS);
            rig.start().emit(ping(1, 1));
            rig.settle();
            rig.rpc.intercept((method, params, exchange) -> {
                boolean refused = params.toString().contains(pool(1));
                if (refused) {
                    LoopbackServer.reply(exchange, 500, "");
                }
                return refused;
            });
            rig.emit(ping(1, 3));
            rig.emit(ping(0, 2));
            rig.until(() -> assertThat(rig.claims()).isEqualTo(World.ids(1, 2)));
            rig.stop();

            rig.rpc.intercept(Interceptor.NONE);
            remove("a");
            remove("b");
            rig.write("contracts/pools.yaml", "ids: [" + pool(0) + ", " + pool(1) + "]" + PINGS);
            rig.start().emit(ping(0, 4));
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 4));
            rig.until(() -> assertThat(pings(rig)).containsExactly(1L, 3L, 2L, 4L));
        }
    }

    @Test
    void aPoolThatGetsAFileOfItsOwnRepeatsNothingAndBringsItsGapsAndFailures() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.write("contracts/pools.yaml", "startLedger: 5\nids: [" + pool(0) + ", " + pool(1) + "]" + PINGS);
            rig.start().emit(ping(1, 1), MockEvent.of(pool(1), "ping", List.of(), Vals.u64(2)));
            rig.settle();
            JsonNode missing = rig.contract("pools").path("missing");
            rig.stop();

            rig.write("contracts/pools.yaml", "ids: " + pool(0) + PINGS);
            rig.write("contracts/own.yaml", "startLedger: 5\nid: " + pool(1) + PINGS.replace("u32", "integer"));
            rig.start().until(() -> assertThat(rig.count("failed_events")).isZero());
            rig.emit(ping(1, 3));
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 3));
            assertThat(rig.contract("own").path("missing")).isNotEmpty().isEqualTo(missing);
            assertThat(rig.contract("pools").path("failedEventCount").asInt()).isZero();
        }
    }
}
