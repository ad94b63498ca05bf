package io.sorobanrelay.alert.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SilenceTest {
    @TempDir
    Path dir;

    private static Cli silence(Rig rig, String... args) {
        return Cli.run(rig, Stream.concat(Stream.of("silence"), Stream.of(args)).toArray(String[]::new));
    }

    /** The command goes by the machine's clock, so the service's is set to that first. */
    private static Rig started(Guard guard) {
        guard.rig.clock.advance(Duration.between(guard.rig.clock.instant(), Instant.now()));
        return guard.rig.start();
    }

    @EachDialect
    void aSilenceHoldsThroughARestartAndAtItsEndWhatStillHoldsIsTold(Dialect dialect) {
        try (Guard guard = new Guard(dir, dialect)) {
            Rig rig = started(guard);
            guard.emit(Guard.level(1, 5));
            assertThat(silence(rig, "guard", "--for", "3h").succeeded().err()).contains("is silenced too");
            guard.emit(Guard.level(2, 6), Guard.level(3, 7), Guard.pay(1, 100_000));
            rig.restart();
            guard.emit(Guard.level(1, 500), Guard.level(3, 500));

            assertThat(guard.chat()).containsExactly("low 1 5", "✅ low on guard: resolved");
            assertThat(guard.openIncidents()).isEmpty();
            assertThat(guard.firings("").stream()
                            .filter(firing -> firing.path("silenced").asBoolean()))
                    .hasSize(4);
            JsonNode alerts = rig.getJson("/alerts");
            assertThat(alerts.at("/silences/0/held").asInt()).isEqualTo(4);
            assertThat(alerts.at("/alerts/0/silencedUntil")).isEqualTo(alerts.at("/silences/0/until"));
            assertThat(silence(rig, "--list").out()).contains("guard is silenced until", "has held back 4");
            rig.until(() -> assertThat(rig.getJson("/health").path("warnings").toString())
                    .contains("guard is silenced until"));
            assertThat(rig.get("/health", "X-Forwarded-For", "192.0.2.1").body())
                    .doesNotContain("silenced");

            // The window has emptied by then, so of the four only the second row still holds.
            rig.clock.advance(Duration.ofHours(2));
            guard.emit();
            rig.clock.advance(Duration.ofHours(1));
            rig.until(() -> assertThat(guard.openIncidents()).containsExactly("low 2 6"));
            rig.settle();
            assertThat(guard.chat().subList(2, guard.chat().size()))
                    .satisfiesExactly(
                            end -> assertThat(end).contains("The silence of guard has ended", "held back 4 firings"),
                            retold -> assertThat(retold).isEqualTo("low 2 6"));
            assertThat(guard.program.calls.stream()
                            .map(call -> call.event().path("kind").asText()))
                    .containsExactly("row", "resolved", "silence", "row");
            guard.emit(Guard.level(2, 500));
            assertThat(guard.openIncidents()).isEmpty();
        }
    }

    @Test
    void oneAlertCanBeSilencedAndManyThatStillHoldMakeOneMessage() {
        try (Guard guard = new Guard(dir, Dialect.SQLITE)) {
            guard.rig.write(
                    "contracts/guard.yaml",
                    guard.file(100).replaceFirst("destinations: .*", "destinations: {chat: '@team'}"));
            Rig rig = started(guard);
            silence(rig, "GUARD/Low", "--for", "1d").succeeded();
            guard.emit(Stream.concat(
                            IntStream.range(0, 30).mapToObj(who -> Guard.level(who, 1)),
                            Stream.of(Guard.pay(1, 100_000)))
                    .toArray(MockEvent[]::new));
            assertThat(guard.chat()).containsExactly("big 1000.00", "drain 1000.00");
            silence(rig, "guard", "--end").assertFailed(1, "these have: guard/low");
            silence(rig, "guard/low", "--end").succeeded();
            rig.until(() -> assertThat(guard.chat()).hasSize(4));
            assertThat(guard.chat().get(2)).contains("guard/low has ended", "held back 30 firings");
            assertThat(guard.chat().get(3)).contains("30 firings that a silence held back have not ended");
            assertThat(silence(rig, "--list").out()).contains("Nothing is silenced");
        }
    }

    @Test
    void aMoveThatGoesFurtherInASilenceIsToldAtItsEnd() {
        try (Guard guard = new Guard(dir, Dialect.SQLITE)) {
            guard.rig.write(
                    "contracts/guard.yaml",
                    guard.file(0)
                            + "  fall: {events: level, over: {window: 1d, fall: {left: {atLeast: 5%}}}, template: 'fell to {{alert.to}}'}");
            Rig rig = started(guard);
            guard.emit(Guard.level(1, 1000), Guard.level(1, 940));
            silence(rig, "guard/fall", "--for", "1h").succeeded();
            guard.emit(Guard.level(1, 700));
            assertThat(guard.chat()).containsExactly("fell to 940");
            silence(rig, "guard/fall", "--end").succeeded();
            rig.until(() -> assertThat(guard.chat()).endsWith("fell to 700"));
            assertThat(guard.openIncidents()).hasSize(1);
        }
    }

    @Test
    void aFileWithNoAlertsIsSilencedTooButItsSinkIsNot() {
        try (Guard guard = new Guard(dir, Dialect.SQLITE)) {
            guard.rig.write(
                    "contracts/guard.yaml",
                    "id: " + Guard.ID + "\ndestinations: {chat: '@team'}\nsink: {webhook: '" + guard.program.url()
                            + "'}");
            Rig rig = started(guard);
            silence(rig, "guard").assertFailed(2, "always has an end");
            silence(rig, "guard", "--for", "31d").assertFailed(2, "from 1s to 30d");
            silence(rig, "guard/none", "--for", "1h").assertFailed(2, "has no alert none");
            silence(rig, "guard", "--for", "1h").succeeded();
            guard.emit(Guard.pay(1, 1), Guard.pay(1, 2));
            rig.until(() -> assertThat(guard.program.calls).hasSize(2));
            rig.clock.advance(Duration.ofHours(1));
            rig.until(() -> assertThat(guard.chat()).singleElement().asString().contains("held back 2 announcements"));
        }
    }
}
