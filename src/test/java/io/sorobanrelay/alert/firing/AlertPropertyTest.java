package io.sorobanrelay.alert.firing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AlertPropertyTest {
    private static final String CONTRACT = Vals.contract("pays");

    @TempDir
    Path dir;

    /** Whatever the size of the pages, where they fail, and when old state is swept. */
    @ParameterizedTest
    @EnumSource
    void theSameEventsGiveTheModelsAlertsInOneOrder(Dialect dialect) throws IOException {
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            Writer writer = new Writer(database, Stored.epoch(database));
            MovableClock clock = new MovableClock();
            Set<String> kinds = new TreeSet<>();
            for (long seed = 0; seed < 12; seed++) {
                Random random = new Random(seed + Long.getLong("relay.seed", 0));
                AlertModel model = new AlertModel(
                        5 + random.nextInt(60),
                        5 + random.nextInt(90),
                        5L * (1 + random.nextInt(12)),
                        20 + random.nextInt(200));
                Alerting alerting =
                        Alerts.file(dir, "id: " + CONTRACT + "\ndestinations: {route: any}\n" + model.yaml());
                AlertMail mail = new AlertMail(
                        new MessageRenderer(world.config()), alerting, Stored.watch(database, "contracts:seed" + seed));
                writer.run(sql -> AlertTable.settle(sql, mail.watchId(), "own", alerting.alerts(), clock.instant()));

                List<AlertModel.Pay> pays = new ArrayList<>(List.of(new AlertModel.Pay(1_800_000_000, 0, 1)));
                while (pays.size() < 300) {
                    long time = pays.get(pays.size() - 1).time()
                            + (random.nextBoolean() ? 0 : 5L * random.nextInt(random.nextInt(8) == 0 ? 30 : 3));
                    pays.add(new AlertModel.Pay(time, random.nextInt(4), random.nextInt(120) - 20));
                }
                long end = pays.get(pays.size() - 1).time() + random.nextInt(100);
                List<DecodedEvent> events = IntStream.range(0, pays.size())
                        .mapToObj(i -> decode(alerting, pays.get(i), i))
                        .toList();

                List<Firing> paged = new ArrayList<>();
                for (int from = 0; from < events.size(); ) {
                    int to = Math.min(events.size(), from + 1 + random.nextInt(1 + random.nextInt(40)));
                    List<DecodedEvent> page = events.subList(from, to);
                    // Any time that is known to be whole: before the next event, and at the end the tip's.
                    long whole = to == events.size()
                            ? end * 1000
                            : Math.min(
                                    pays.get(to).time() * 1000 - 1,
                                    (pays.get(to - 1).time() + random.nextInt(100)) * 1000);
                    boolean commits = random.nextInt(6) > 0;
                    List<Firing> fired = writer.get(sql -> {
                        WatchAlerts alerts = WatchAlerts.load(
                                sql, mail.watchId(), alerting, page, Optional.of(Instant.ofEpochMilli(whole)));
                        List<Firing> said = run(alerts, page, whole);
                        alerts.writes(dialect).stream().filter(write -> commits).forEach(sql::write);
                        return said;
                    });
                    if (commits) {
                        paged.addAll(fired);
                        from = to;
                    }
                    if (random.nextBoolean()) {
                        new AlertSweeper(writer, Duration.ZERO, clock).sweep();
                    }
                }

                List<JsonNode> bodies = bodies(mail, paged);
                assertThat(AlertModel.heard(bodies)).as("seed %d", seed).isEqualTo(model.expected(pays, end));
                assertThat(bodies).isEqualTo(bodies(mail, run(WatchAlerts.rehearsing(alerting), events, end * 1000)));
                bodies.forEach(body -> kinds.add(body.path("alert").asText() + (body.has("held") ? " held" : "")));
            }
            assertThat(kinds).containsExactly("big", "big held", "busy", "busy held", "drain", "quiet", "total");
        }
    }

    private static List<Firing> run(WatchAlerts alerts, List<DecodedEvent> events, long wholeThrough) {
        alerts.startAt(events.get(0).raw().closedAt());
        List<Firing> fired = new ArrayList<>();
        events.forEach(event -> fired.addAll(alerts.hear(event)));
        fired.addAll(alerts.reach(Instant.ofEpochMilli(wholeThrough), 1));
        return fired;
    }

    private static List<JsonNode> bodies(AlertMail mail, List<Firing> firings) {
        return firings.stream()
                .flatMap(firing ->
                        mail.of(firing, 1, event -> Map.of()).to(mail.alerting().destinations(firing.alert())).stream())
                .map(message -> World.json(message.body()))
                .toList();
    }

    private static DecodedEvent decode(Alerting alerting, AlertModel.Pay pay, int index) {
        MockEvent event = pay.event(CONTRACT);
        EventId id = EventId.of(pay.time() / 5, 1, 0, index);
        return alerting.schema()
                .decode(new RawEvent(
                        CONTRACT,
                        id.toString(),
                        id,
                        id.ledger(),
                        Instant.ofEpochSecond(pay.time()),
                        "",
                        true,
                        event.topics(),
                        event.value()));
    }
}
