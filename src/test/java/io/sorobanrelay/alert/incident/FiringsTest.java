package io.sorobanrelay.alert.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FiringsTest {
    @TempDir
    Path dir;

    @EachDialect
    void aWindowsFiringHasItsEventsAndTotalsAndItsIncidentEndsWithIt(Dialect dialect) {
        try (Guard guard = new Guard(dir, dialect)) {
            Rig rig = guard.rig.start("PUBLIC_URL=https://relay.example.com/ui/");
            guard.emit(Guard.pay(1, 400));
            rig.clock.advance(Duration.ofHours(2));
            guard.emit(Guard.pay(1, 101), Guard.pay(2, 7));
            rig.clock.advance(Duration.ofMinutes(30));
            guard.emit(Guard.pay(1, 200), Guard.pay(1, 300), Guard.pay(1, 9));

            JsonNode firing = guard.firings("contract=guard&alert=DRAIN").get(0);
            assertThat(firing.path("events")
                            .valueStream()
                            .map(event -> event.at("/fields/amount").asText()))
                    .containsExactly("101", "200", "300");
            assertThat(firing.at("/window/sum/amount").asText()).isEqualTo("601");
            assertThat(firing.path("kind").asText() + " " + firing.path("endedAt"))
                    .isEqualTo("over null");
            assertThat(rig.getJson("/alerts/firings/" + firing.path("id"))).isEqualTo(firing);
            assertThat(rig.posts.get(0).request().path("text").asText())
                    .contains("<a href=\"https://relay.example.com/ui#/firings/" + firing.path("id") + "\">");
            assertThat(guard.openIncidents()).containsExactly("drain 6.01");

            // The first payment leaves the window, and the others still make 5.09.
            rig.clock.advance(Duration.ofMinutes(40));
            guard.emit();
            rig.until(() -> assertThat(
                            rig.count("alert_incidents i join alert_states s on s.id = alert where look_at > clock"))
                    .isOne());
            assertThat(guard.openIncidents()).hasSize(1);
            rig.clock.advance(Duration.ofMinutes(25));
            guard.emit();
            rig.until(() -> assertThat(guard.openIncidents()).isEmpty());
            assertThat(guard.firings("").get(0).path("endedAt").isTextual()).isTrue();
            assertThat(guard.chat()).containsExactly("drain 6.01");
        }
    }

    @EachDialect
    void firingsArePagedNewestFirstAndBoundedByCountAndByRetention(Dialect dialect) {
        try (Guard guard = new Guard(dir, dialect)) {
            guard.rig.write("contracts/guard.yaml", guard.file(100).replaceFirst("destinations: .*", ""));
            Rig rig = guard.rig.start("EVENT_RETENTION_DAYS=1");
            guard.emit(Guard.level(7, 3));
            guard.emit(IntStream.range(0, 600)
                    .mapToObj(n -> Guard.pay(1, 100_000 + n))
                    .toArray(MockEvent[]::new));
            guard.emit(IntStream.range(600, 1200)
                    .mapToObj(n -> Guard.pay(1, 100_000 + n))
                    .toArray(MockEvent[]::new));

            List<Long> amounts = new ArrayList<>();
            for (String cursor = ""; cursor != null; ) {
                JsonNode page = rig.getJson("/alerts/firings?alert=big&limit=200&cursor=" + cursor);
                page.path("firings")
                        .forEach(firing ->
                                amounts.add(firing.at("/events/0/fields/amount").asLong()));
                cursor = page.path("nextCursor").textValue();
            }
            assertThat(amounts)
                    .isEqualTo(
                            LongStream.range(0, 1000).mapToObj(n -> 101_199 - n).toList());
            JsonNode row = guard.firings("alert=low").get(0);
            assertThat(row.path("kind").asText() + " " + row.path("severity").asText() + " "
                            + row.at("/row/left").asText())
                    .isEqualTo("row critical 3");
            assertThat(rig.get("/alerts/firings", "X-Forwarded-For", "192.0.2.1")
                            .statusCode())
                    .isEqualTo(401);
            assertThat(rig.get("/alerts/firings?contract=nobody").statusCode()).isEqualTo(400);

            rig.clock.advance(Duration.ofHours(25));
            rig.until(() -> assertThat(guard.firings("")).isEmpty());
            assertThat(rig.get("/alerts/firings?alert=BIG").statusCode()).isEqualTo(200);
            assertThat(rig.get("/alerts/firings?alert=bgi").body()).contains("alert must be one of", "big", "low");
            guard.emit(Guard.pay(2, 100_000));
            assertThat(guard.firings("alert=big").get(0).path("id").asLong()).isGreaterThan(1200);
            assertThat(rig.get("/alerts/firings/" + row.path("id")).statusCode())
                    .isEqualTo(404);
        }
    }

    @EachDialect
    void anIncidentIsResolvedAfterARenameAndWhenAnEditTakesItsAlertAway(Dialect dialect) {
        try (Guard guard = new Guard(dir, dialect)) {
            Rig rig = guard.rig.start();
            guard.emit(Guard.level(1, 5), Guard.level(2, 60));
            assertThat(guard.openIncidents()).containsExactlyInAnyOrder("low 1 5", "low 2 60");

            rig.edit("guard.yaml", "name: keeper\n" + guard.file(100), "guard");
            guard.emit(Guard.level(1, 500));
            assertThat(guard.openIncidents()).containsExactly("low 2 60");

            rig.edit("guard.yaml", "name: keeper\n" + guard.file(50), "guard");
            rig.until(() -> assertThat(guard.openIncidents()).isEmpty());
            assertThat(guard.firings("")).allMatch(firing -> firing.hasNonNull("endedAt"));

            // The edit is undone, and the row is still low. The chat has heard of it already.
            int told = guard.chat().size();
            rig.edit("guard.yaml", "name: keeper\n" + guard.file(100), "guard");
            rig.until(() -> assertThat(guard.openIncidents()).containsExactly("low 2 60"));
            assertThat(guard.chat()).hasSize(told);
            assertThat(guard.firings("")).anyMatch(firing -> !firing.hasNonNull("endedAt"));
            guard.emit(Guard.level(2, 500));
            assertThat(guard.openIncidents()).isEmpty();
            assertThat(guard.firings("")).allMatch(firing -> firing.hasNonNull("endedAt"));
        }
    }

    @Test
    void anIncidentIsResolvedAtAPagerThatItsAlertNoLongerHas() {
        try (Guard guard = new Guard(dir, Dialect.SQLITE)) {
            Rig rig = guard.rig.start();
            guard.emit(Guard.level(1, 5));
            rig.edit(
                    "guard.yaml",
                    guard.file(100).replace("severity: critical", "destinations: {chat: '@team'}"),
                    "guard");
            assertThat(guard.openIncidents()).containsExactly("low 1 5");
            guard.emit(Guard.level(1, 500));
            rig.until(() -> assertThat(guard.openIncidents()).isEmpty());
            assertThat(rig.count("alert_incidents")).isZero();
        }
    }
}
