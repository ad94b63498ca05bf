package io.sorobanrelay.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.read.TableQuery;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Rules with {@code each}, {@code delete}, periods and the event's own facts. */
class RicherRulesTest {
    private static final String POOL = Vals.contract("pool");
    private static final String EVENTS = "id: " + POOL + """

            events:
              seized: {topics: {user: u32}, fields: {lot: {keys: u32, values: i128}, bids: {items: u32}}}
              closed: {topics: {user: u32}, value: bare, fields: {assets: {items: u32}}}
              noted: {topics: {user: u32, asset: u32}, value: bare, fields: {note: u32}}
            tables:
            """;
    private static final String TABLES = """
              totals:
                - {event: seized, each: lot, when: {each.value: {above: 0}}, key: {asset: each.key, at: event.4h}, add: {total: each.value}, min: {since: event.closedAt}}
              bids:
                - {event: seized, each: bids, key: {week: event.1w, month: event.month}, count: n, first: {opening: each}, last: {closing: each, ledger: event.ledger}}
              positions:
                - {event: seized, each: lot, key: {user: user, asset: each.key}, last: {size: each.value, by: event.name}}
                - {event: noted, key: {user: user, asset: asset}, last: {note: note, by: event.name}}
                - {event: closed, each: assets, key: {user: user, asset: each}, delete: true}
              members:
                - {event: noted, key: {user: user}}
                - {event: closed, key: {user: user}, delete: true}
            """;

    @TempDir
    Path dir;

    /** The rows of each table by their keys, kept by applying the events in their order. */
    private static final class Model {
        final List<Map<String, Map<String, String>>> tables = Stream.<Map<String, Map<String, String>>>generate(
                        HashMap::new)
                .limit(4)
                .toList();

        Map<String, String> row(int table, Map<String, String> key) {
            return tables.get(table).computeIfAbsent(new TreeMap<>(key).toString(), any -> new HashMap<>(key));
        }

        void delete(int table, Map<String, String> key) {
            tables.get(table).remove(new TreeMap<>(key).toString());
        }

        MockEvent next(Random random, long ledger, Instant time) {
            int user = random.nextInt(6);
            List<Integer> assets = random.ints(random.nextInt(4), 0, 5).boxed().toList();
            SCVal list = Scv.toVec(assets.stream().map(Vals::u32).toList());
            if (random.nextInt(4) == 0) {
                assets.forEach(asset -> delete(2, Map.of("user", "" + user, "asset", "" + asset)));
                delete(3, Map.of("user", "" + user));
                return MockEvent.of(POOL, "closed", List.of(Vals.u32(user)), list);
            }
            if (random.nextInt(3) == 0) {
                int asset = random.nextInt(5);
                row(2, Map.of("user", "" + user, "asset", "" + asset))
                        .putAll(Map.of("note", "" + ledger, "by", "noted"));
                row(3, Map.of("user", "" + user));
                return MockEvent.of(POOL, "noted", List.of(Vals.u32(user), Vals.u32(asset)), Vals.u32(ledger));
            }
            LocalDateTime utc = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
            LinkedHashMap<SCVal, SCVal> lot = new LinkedHashMap<>();
            for (int asset : new TreeSet<>(assets)) {
                long size = random.nextInt(-10, 100);
                lot.put(Vals.u32(asset), Vals.i128(size));
                row(2, Map.of("user", "" + user, "asset", "" + asset))
                        .putAll(Map.of("size", "" + size, "by", "seized"));
                if (size > 0) {
                    Map<String, String> total = row(
                            0,
                            Map.of(
                                    "asset",
                                    "" + asset,
                                    "at",
                                    utc.toLocalDate().atTime(utc.getHour() / 4 * 4, 0) + ":00Z"));
                    total.merge("total", "" + size, Model::sum);
                    total.putIfAbsent("since", time.toString());
                }
            }
            for (int bid : assets) {
                Map<String, String> week = row(
                        1,
                        Map.of(
                                "week",
                                utc.toLocalDate().with(DayOfWeek.MONDAY) + "T00:00:00Z",
                                "month",
                                YearMonth.from(utc).toString()));
                week.merge("n", "1", Model::sum);
                week.putIfAbsent("opening", "" + bid);
                week.putAll(Map.of("closing", "" + bid, "ledger", "" + ledger));
            }
            return MockEvent.of(
                    POOL, "seized", List.of(Vals.u32(user)), Vals.struct(Map.of("lot", Scv.toMap(lot), "bids", list)));
        }

        static String sum(String one, String other) {
            return "" + (Long.parseLong(one) + Long.parseLong(other));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyOrderAndRepetitionOfPagesGivesTheModelsRows(Dialect dialect) {
        Random random = new Random(Long.getLong("relay.seed", 1));
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            world.write("contracts/own.yaml", EVENTS + TABLES);
            Watch watch =
                    Alerts.definitions(world.config()).forTool().watch(POOL).orElseThrow();
            for (int round = 0; round < 5; round++) {
                Model model = new Model();
                List<DecodedEvent> events = new ArrayList<>();
                for (int n = 0; n < 300; n++) {
                    Instant time = Instant.parse("2026-01-20T00:00:00Z").plusSeconds(n / 3 * 17_003L);
                    events.add(watch.schema()
                            .decode(Stored.raw(
                                    EventId.of(5 + n / 3, 1, 0, n),
                                    time.getEpochSecond(),
                                    "",
                                    model.next(random, 5 + n / 3, time))));
                }
                List<TableState> states = TablePropertyTest.play(database, "round" + round, watch, events, random);
                for (int table = 0; table < states.size(); table++) {
                    assertThat(TablePropertyTest.read(
                                    database,
                                    TableQuery.parse(states.get(table).relation(), Parameters.of(Map.of())),
                                    7))
                            .as("table %d", table)
                            .containsExactlyInAnyOrderElementsOf(
                                    model.tables.get(table).values());
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {event: seized, key: {a: lot.key}, count: n}                                       | Write `each: lot` in a rule or an alert
            {event: seized, each: user, count: n}                                              | each needs a list, or a map without named parts, but user is neither
            {event: [seized, closed], each: lot, count: n}                                     | this event has no field `lot`
            {event: seized, key: {at: event.7m}, count: n}                                     | event.7m neither divides a day nor is a week
            {event: seized, key: {at: event.2d}, count: n}                                     | event.2d neither divides a day nor is a week
            {event: seized, add: {n: event.closedAt}}                                          | add needs an integer field
            {event: closed, key: {u: user}, delete: true}                                      | t has no rule that makes a row
            {event: closed, key: {u: user}, delete: true, last: {u2: user}}                    | unknown key `last`
            [{event: noted, key: {u: user}, count: n}, {event: closed, key: {u: user}, delete: true}] | its other rules can use only `last`
            """)
    void aMistakeIsRefusedWithItsLine(String rules, String cause) {
        assertThatThrownBy(() -> Alerts.file(dir, EVENTS + "  t: " + rules))
                .hasMessageContaining("own.yaml:7: ")
                .hasMessageContaining(cause);
    }
}
