package io.sorobanrelay.ingest.poll;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.stellar.sdk.scval.Scv;

/** However a definition is broken and mended, each event is announced once. */
class MendedDefinitionTest {
    private static final String OWN = Vals.contract("own");

    @TempDir
    Path dir;

    private static void define(Rig rig, String lotType) {
        rig.write(
                "contracts/own.yaml",
                "id: " + OWN + "\ndestinations: {chat: '" + World.CHAT + "'}\nevents:\n  bid: {topics: {lot: " + lotType
                        + "}, template: 'claim #{{lot}}'}");
    }

    private static void bid(Rig rig, long lot) {
        rig.emit(MockEvent.of(OWN, "bid", List.of(Vals.u64(lot)), Scv.toVoid()));
        rig.settle();
    }

    private static void untilFailed(Rig rig, int count) {
        rig.until(() -> assertThat(rig.getJson("/contracts")
                        .at("/contracts/2/failedEventCount")
                        .asInt())
                .isEqualTo(count));
        assertThat(rig.count("failed_events")).isEqualTo(count);
        rig.settle();
    }

    @ParameterizedTest
    @EachDialect
    void failuresAreServedInPagesWithTheirReasons(Dialect dialect) throws IOException {
        try (Rig rig = new Rig(dir, dialect)) {
            define(rig, "address");
            rig.start()
                    .emit(LongStream.range(0, 51)
                            .mapToObj(lot -> MockEvent.of(OWN, "bid", List.of(Vals.u64(lot)), Scv.toVoid()))
                            .toArray(MockEvent[]::new));
            untilFailed(rig, 51);
            OpenApi api = new OpenApi(rig);
            JsonNode first = api.check("/events/failed", "/events/failed?contract=own", 200);
            JsonNode last = rig.getJson("/events/failed?contract=own&cursor="
                    + first.path("nextCursor").asText());
            assertThat(Stream.of(first, last).flatMap(page -> page.findValuesAsText("id").stream()))
                    .hasSize(51)
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(last.at("/failures/0/reason").asText()).contains("lot", "address");
            assertThat(last.path("nextCursor").isNull()).isTrue();
            api.check("/events/failed", "/events/failed", 400);
        }
    }

    @ParameterizedTest
    @EachDialect
    void whatFailedLiveIsAnnouncedAfterTheMendAndWhatWasDeliveredIsNot(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            // Commands read the real clock.
            rig.clock.set(Instant.now().minus(Duration.ofHours(25)));
            define(rig, "u64");
            bid(rig.start(), 1);

            define(rig, "u32");
            bid(rig.restart(), 2);
            rig.clock.advance(Duration.ofHours(25));
            bid(rig, 3);
            untilFailed(rig, 3);
            define(rig, "u64");
            untilFailed(rig.restart(), 0);
            assertThat(rig.claims()).containsExactly(1L, 3L);

            define(rig, "u32");
            bid(rig.restart(), 4);
            untilFailed(rig, 4);
            rig.stop();
            define(rig, "u64");
            Cli.run(rig, "replay-failed-events").succeeded();
            untilFailed(rig.start(), 0);
            assertThat(rig.claims()).containsExactly(1L, 3L, 4L);
        }
    }

    @Test
    void aToolThatHasNoTokenStillQueuesWhatItMends() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/mimir-market.yaml", "events: {claim_created: {fields: {category: u32}}}");
            rig.emitClaims(1, 1);
            rig.start().settle();
            rig.stop();
            rig.write("contracts/mimir-market.yaml", "name: mimir-market");
            rig.set("BOT_TOKEN=");
            // The tool goes by the machine's clock, and announces nothing that failed more than a day ago.
            rig.execute("update failed_events set first_failed_at = " + System.currentTimeMillis());
            assertThat(Cli.run(rig, "replay-failed-events").succeeded().out()).contains("1 cleared");
            assertThat(rig.count("outbox where destination = 'telegram:" + World.CHAT + "'"))
                    .isOne();
        }
    }
}
