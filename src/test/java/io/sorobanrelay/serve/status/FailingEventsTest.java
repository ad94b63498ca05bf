package io.sorobanrelay.serve.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.stellar.sdk.xdr.SCVal;

class FailingEventsTest {
    private static final String POOL = Vals.contract("pool");
    private static final String OTHER = Vals.contract("other pool");

    @TempDir
    Path dir;

    private static String definition(String watches, String type) {
        return watches + "\nevents: {swap: {value: bare, fields: {amount: " + type
                + "}}, sync: {value: bare, fields: {n: u32}}}"
                + "\ntables: {volume: {event: swap, key: {day: event.day}, add: {total: amount}}, syncs: {event: sync, key: {day: event.day}, count: n}}";
    }

    private Rig rig(Dialect dialect, String watches) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/pool.yaml", definition(watches, "i128"));
        return rig.start();
    }

    private static MockEvent swap(String pool, SCVal amount) {
        return MockEvent.of(pool, "swap", List.of(), amount);
    }

    @ParameterizedTest
    @EachDialect
    void anUpgradeThatChangesAFieldDegradesHealthUntilTheDefinitionIsMended(Dialect dialect) {
        try (Rig rig = rig(dialect, "id: " + POOL)) {
            rig.emit(swap(POOL, Vals.i128(100)));
            // The other event of the contract still fits, and comes last.
            rig.chain.close(IntStream.range(0, 500)
                    .boxed()
                    .flatMap(n ->
                            Stream.of(swap(POOL, Vals.u64(100)), MockEvent.of(POOL, "sync", List.of(), Vals.u32(n))))
                    .toList());
            rig.untilHealth(503, "pool: its newest swap events keep failing", "field amount is u64, not i128");
            rig.restart().untilHealth(503, "keep failing");
            JsonNode volume = rig.getJson("/tables/pool/volume");
            assertThat(volume.at("/rows/0/total").asText()).isEqualTo("100");
            assertThat(volume.path("warning").asText()).contains("lacks 500 events");
            assertThat(rig.getJson("/tables").findValuesAsText("failedEventCount"))
                    .containsExactly("500", "0");

            rig.edit("pool.yaml", definition("id: " + POOL, "integer"), "pool");
            rig.untilHealth(200);
            rig.until(() -> {
                JsonNode mended = rig.getJson("/tables/pool/volume");
                assertThat(mended.at("/rows/0/total").asText()).isEqualTo("50100");
                assertThat(mended.has("warning")).isFalse();
            });
        }
    }

    @Test
    void failuresThatSoundEventsFollowedDoNotCountOnceRetentionHasDeletedThose() {
        try (Rig rig = rig(Dialect.SQLITE, "id: " + POOL)) {
            IntStream.range(0, 3).forEach(n -> rig.emit(swap(POOL, Vals.u64(1)), swap(POOL, Vals.i128(1))));
            rig.settle();
            rig.stop();
            rig.clock.advance(Duration.ofDays(2));
            rig.start("EVENT_RETENTION_DAYS=1")
                    .until(() -> assertThat(rig.events("")).hasSize(3));
            // Once this is reported, the swaps have been looked at too.
            IntStream.range(0, 3).forEach(n -> rig.emit(MockEvent.of(POOL, "sync", List.of(), Vals.u64(1))));
            rig.untilHealth(503, "newest sync events");
            assertThat(rig.get("/health").body()).doesNotContain("newest swap events");
        }
    }

    @ParameterizedTest
    @EachDialect
    void oneMemberOfAGroupIsNoticedAmongSoundOnesAndItsNextSoundEventEndsThat(Dialect dialect) {
        try (Rig rig = rig(dialect, "ids: [" + POOL + ", " + OTHER + "]")) {
            IntStream.range(0, 3).forEach(n -> rig.emit(swap(POOL, Vals.u64(1)), swap(OTHER, Vals.i128(1))));
            rig.untilHealth(503, "pool: its newest swap events keep failing");
            rig.emit(swap(POOL, Vals.i128(1)));
            rig.untilHealth(200);
            assertThat(rig.getJson("/tables/pool/volume")
                            .path("failedEventCount")
                            .asInt())
                    .isEqualTo(3);
        }
    }
}
