package io.sorobanrelay.ingest.watch;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.inForce;
import static io.sorobanrelay.support.Edits.pass;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.remove;
import static io.sorobanrelay.support.Edits.replace;
import static io.sorobanrelay.support.Edits.untilPruned;
import static io.sorobanrelay.support.Edits.untilTold;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Retention deletes a factory's events, and never what is known or unknown of its pools. */
@Tag("long")
class OldFactoryTest {
    private static final String FACTORY = Vals.contract("factory");

    @TempDir
    Path dir;

    private static void define(Rig rig, String field) {
        String made = "made: {value: bare, fields: {" + field + ": address}, announce: false}";
        replace(rig, "factory.yaml", "id: " + FACTORY + "\nstartLedger: " + World.START + "\nevents: {" + made + "}");
        replace(
                rig,
                "pools.yaml",
                "discover: {contract: factory, event: made, field: " + field + "}"
                        + PINGS.replace("events: {", "events: {" + made + ", ") + CHAT);
    }

    private Rig withOnePool(Dialect dialect) {
        Rig rig = Edits.rig(dir, dialect);
        define(rig, "pair");
        rig.emit(MockEvent.of(FACTORY, "made", List.of(), Vals.address(pool(1))));
        return rig;
    }

    private static void untilItIsFollowed(Rig rig) {
        rig.until(() ->
                assertThat(rig.contract("pools").path("discovered").asInt()).isOne());
        rig.emit(ping(1, 1));
        untilTold(rig, List.of(1L));
        rig.until(() -> assertThat(rig.contract("pools").path("missing")).hasToString("[]"));
    }

    @ParameterizedTest
    @EachDialect
    void aPoolThatIsOlderThanRetentionIsFoundOnTheRpc(Dialect dialect) {
        try (Rig rig = withOnePool(dialect)) {
            pass(rig, Duration.ofHours(30));
            untilItIsFollowed(rig.start("EVENT_RETENTION_DAYS=1"));
        }
    }

    @ParameterizedTest
    @EachDialect
    void aPoolThatIsOlderThanRetentionIsFoundInALake(Dialect dialect) {
        try (Rig rig = withOnePool(dialect);
                LakeServer lake = new LakeServer(new MockLake(rig.chain, 500, 1)::file)) {
            pass(rig, Duration.ofHours(30));
            rig.chain.retain(20_000);
            untilItIsFollowed(rig.start("EVENT_RETENTION_DAYS=1", "HISTORY_URL=" + lake.url()));
        }
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 1", "POSTGRESQL, 0"})
    void whatAFactoryLacksIsMissingAtEveryDepthBelowIt(Dialect dialect, int retentionDays) {
        try (Rig rig = withOnePool(dialect)) {
            for (List<String> link : List.of(List.of("vaults", "pools"), List.of("shares", "vaults"))) {
                rig.write(
                        "contracts/" + link.get(0) + ".yaml",
                        "discover: {contract: " + link.get(1)
                                + ", event: made, field: pair}\nevents: {made: {value: bare, fields: {pair: address}}}");
            }
            pass(rig, Duration.ofHours(30));
            rig.chain.retain(20_000);
            long lastDropped = rig.chain.window().oldest() - 1;

            rig.start("EVENT_RETENTION_DAYS=" + retentionDays);

            for (String name : List.of("factory", "pools", "vaults", "shares")) {
                rig.until(() -> assertThat(rig.contract(name).path("missing"))
                        .as(name)
                        .anyMatch(range -> range.path("from").asLong() == World.START
                                && range.path("to").asLong() >= lastDropped));
            }
            assertThat(rig.contract("steady").path("missing")).hasToString("[]");
        }
    }

    @ParameterizedTest
    @EachDialect
    void renamingTheDiscoveredFieldKeepsAPoolWhoseNamingEventIsGone(Dialect dialect) {
        try (Rig rig = withOnePool(dialect).start("EVENT_RETENTION_DAYS=1")) {
            untilItIsFollowed(rig);
            pass(rig, Duration.ofDays(2));
            untilPruned(rig, "factory");

            inForce(rig, () -> define(rig, "pool"));
            rig.emit(ping(1, 2));
            untilTold(rig, World.ids(1, 2));

            // What is only set aside would be gone after a day.
            pass(rig, Duration.ofDays(2));
            rig.restart().emit(ping(1, 3));
            untilTold(rig, World.ids(1, 3));
            assertThat(rig.contract("pools").path("discovered").asInt()).isOne();
        }
    }

    @ParameterizedTest
    @EachDialect
    void poolsWhoseNamesRetentionHasDeletedAreFoundThoughTheFactoryWasAwayBeforeALakeCame(Dialect dialect) {
        try (Rig rig = withOnePool(dialect);
                LakeServer lake = new LakeServer(new MockLake(rig.chain, 500, 1)::file)) {
            remove(rig, "pools.yaml");
            rig.start("EVENT_RETENTION_DAYS=1").settle();
            pass(rig, Duration.ofDays(2));
            untilPruned(rig, "factory");
            rig.chain.retain(20_000);
            rig.stop();
            define(rig, "pair");
            rig.start()
                    .until(() ->
                            assertThat(rig.contract("pools").path("missing")).isNotEmpty());
            rig.stop();
            List.of("factory.yaml", "pools.yaml").forEach(file -> remove(rig, file));
            rig.start().settle();
            rig.stop();

            define(rig, "pair");

            untilItIsFollowed(rig.start("HISTORY_URL=" + lake.url()));
        }
    }

    @Test
    void oneFailedEventThatNamesAPoolDegradesHealthUntilItIsMended() {
        try (Rig rig = Edits.rig(dir, Dialect.SQLITE)) {
            String factory =
                    "id: " + FACTORY + "\nevents: {made: {topics: {n: u64}, value: bare, fields: {pair: address}}}";
            rig.write("contracts/factory.yaml", factory);
            rig.write("contracts/pools.yaml", "discover: {contract: factory, event: made, field: pair}" + PINGS + CHAT);
            rig.start().emit(MockEvent.of(FACTORY, "made", List.of(Vals.u32(1)), Vals.address(pool(1))));
            rig.until(() -> assertThat(rig.getJson("/health").path("problems").toString())
                    .contains("named by 1 failed event are not followed"));

            rig.edit("factory.yaml", factory.replace("u64", "u32"), "factory");

            untilItIsFollowed(rig);
            rig.untilHealth(200);
        }
    }
}
