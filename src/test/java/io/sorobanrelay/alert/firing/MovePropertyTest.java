package io.sorobanrelay.alert.firing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.MoveModel;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MovePropertyTest {
    private static final String CONTRACT = Vals.contract("pays");

    @TempDir
    Path dir;

    /** Whatever the size of the pages, where they fail, and when old values are swept. The values cross zero. */
    @ParameterizedTest
    @EnumSource
    void eachValueIsComparedWithEveryOneThatWasInForceDuringTheWindow(Dialect dialect) throws IOException {
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            Writer writer = new Writer(database, Stored.epoch(database));
            for (int seed = 0; seed < 12; seed++) {
                Random random = new Random(seed + Long.getLong("relay.seed", 0));
                MoveModel model = new MoveModel(
                        List.of("change", "rise", "fall").get(seed % 3),
                        5L * (1 + random.nextInt(20)),
                        8 + random.nextInt(20),
                        seed % 2 == 0);
                Alerting alerting = alerting(model);
                long watch = Stored.watch(database, "contracts:seed" + seed);
                writer.run(sql -> AlertTable.settle(sql, watch, "own", alerting.alerts(), Instant.EPOCH));
                List<MoveModel.Value> values = walk(random);
                List<DecodedEvent> events = IntStream.range(0, values.size())
                        .mapToObj(i -> decode(alerting, values.get(i), i))
                        .toList();

                List<Firing> paged = new ArrayList<>();
                for (int from = 0; from < events.size(); ) {
                    List<DecodedEvent> page = events.subList(
                            from, Math.min(events.size(), from + 1 + random.nextInt(1 + random.nextInt(40))));
                    boolean commits = random.nextInt(6) > 0;
                    List<Firing> fired = take(writer, watch, alerting, page, commits);
                    paged.addAll(commits ? fired : List.of());
                    from += commits ? page.size() : 0;
                    if (random.nextBoolean()) {
                        new AlertSweeper(writer, Duration.ZERO, new MovableClock()).sweep();
                    }
                }

                List<String> expected = model.fired(values).stream()
                        .map(one -> one.index() + " " + (float) model.measure(one.from(), one.to()))
                        .toList();
                WatchAlerts rehearsal = WatchAlerts.rehearsing(alerting);
                assertThat(lines(model, paged))
                        .as("seed %d", seed)
                        .hasSizeGreaterThan(2)
                        .isEqualTo(expected);
                assertThat(lines(
                                model,
                                events.stream()
                                        .flatMap(event -> rehearsal.hear(event).stream())
                                        .toList()))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void aValueThatOnlyRisesLeavesNoMoreThanAWindowOfValuesAndTheLatestStaysForGood() throws IOException {
        try (Database database = Events.database(dir)) {
            Writer writer = new Writer(database, Stored.epoch(database));
            MoveModel model = new MoveModel("fall", 50, 50, true);
            Alerting alerting = alerting(model);
            long watch = Stored.watch(database, CONTRACT);
            writer.run(sql -> AlertTable.settle(sql, watch, "own", alerting.alerts(), Instant.EPOCH));
            List<DecodedEvent> rising = IntStream.range(0, 300)
                    .mapToObj(i -> decode(
                            alerting, new MoveModel.Value(1_800_000_000 + 5L * i, "1", BigDecimal.valueOf(100 + i)), i))
                    .toList();
            Lists.batches(rising, 7).forEach(page -> take(writer, watch, alerting, page, true));
            new AlertSweeper(writer, Duration.ZERO, new MovableClock()).sweep();
            assertThat(database.read(Query.of("select 1 from alert_values"))).hasSizeBetween(10, 14);

            DecodedEvent aYearLater =
                    decode(alerting, new MoveModel.Value(1_832_000_000, "1", BigDecimal.valueOf(133)), 300);
            assertThat(lines(model, take(writer, watch, alerting, List.of(aYearLater), true)))
                    .containsExactly("300 66.666664");
        }
    }

    private Alerting alerting(MoveModel model) throws IOException {
        return Alerts.file(
                dir,
                "id: " + CONTRACT
                        + "\nevents: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}}}\nalerts: {move: {over: {by: who, "
                        + model.yaml("amount") + "}}}");
    }

    private static List<Firing> take(
            Writer writer, long watch, Alerting alerting, List<DecodedEvent> page, boolean commits) {
        return writer.get(sql -> {
            WatchAlerts alerts = WatchAlerts.load(sql, watch, alerting, page, Optional.empty());
            List<Firing> fired =
                    page.stream().flatMap(event -> alerts.hear(event).stream()).toList();
            alerts.writes(sql.dialect()).stream().filter(write -> commits).forEach(sql::write);
            return fired;
        });
    }

    private static List<MoveModel.Value> walk(Random random) {
        List<MoveModel.Value> values = new ArrayList<>();
        long[] levels = {0, 100, -40};
        for (long time = 1_800_000_000;
                values.size() < 400;
                time += random.nextBoolean() ? 0 : 5L * random.nextInt(random.nextInt(8) == 0 ? 30 : 3)) {
            int who = random.nextInt(levels.length);
            levels[who] += random.nextInt(8) == 0 ? random.nextInt(-30, 31) : random.nextInt(-3, 4);
            values.add(new MoveModel.Value(time, "" + who, BigDecimal.valueOf(levels[who])));
        }
        return values;
    }

    private static List<String> lines(MoveModel model, List<Firing> firings) {
        return firings.stream()
                .map(Firing.OnEvent.class::cast)
                .map(fired -> {
                    Total.Moved moved = fired.window().moves().get(0);
                    return fired.event().raw().id().index() + " " + (float) model.measure(moved.from(), moved.to());
                })
                .toList();
    }

    private static DecodedEvent decode(Alerting alerting, MoveModel.Value value, int index) {
        MockEvent event = new AlertModel.Pay(
                        value.time(),
                        Integer.parseInt(value.of()),
                        value.number().longValueExact())
                .event(CONTRACT);
        return alerting.schema().decode(Stored.raw(EventId.of(value.time() / 5, 1, 0, index), value.time(), "", event));
    }
}
