package io.sorobanrelay.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;

class TablePropertyTest {
    private static final String TOKEN = Vals.contract("token");
    private static final String DEFINITION = "id: " + TOKEN + """

            events: {pay: {topics: {from: u32, to: u32}, value: bare, fields: {amount: i128}}}
            tables:
              t:
                - {event: pay, key: {who: to, day: event.day}, add: {balance: amount}, count: got, min: {least: amount}, max: {most: amount}, first: {first: from}, last: {last: amount}}
                - {event: pay, when: {amount: {above: 0}}, key: {who: from, day: event.day}, subtract: {balance: amount}}
            """;

    private record Pay(long day, int from, int to, BigInteger amount, boolean succeeded) {}

    @ParameterizedTest
    @CsvSource({
        "won, TRUE, true, 1, won must be true or false",
        "day, 2026-06-19, 2026-06-19, 2026-6-19, day must be a day such as 2026-06-19",
        "day, 2028-02-29, 2028-02-29, 2026-02-29, day must be a day such as 2026-06-19",
        "hour, 2026-06-19t14:00:00z, 2026-06-19T14:00:00Z, 2026-06-19T14:30:00Z, hour must be a whole hour such as 2026-06-19T14:00:00Z"
    })
    void aKeyIsAskedForInAnyCaseAndAValueThatNoRowCouldHaveIsRefused(
            String key, String good, String held, String bad, String refusal, @TempDir Path dir) {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            world.write("contracts/own.yaml", "id: " + TOKEN + """

                    events: {bet: {value: bare, fields: {won: bool}}}
                    tables: {t: [{event: bet, key: {won: won, day: event.day, hour: event.hour}, count: bets}]}
                    """);
            Layout layout = Alerts.definitions(world.config())
                    .forTool()
                    .watch(TOKEN)
                    .orElseThrow()
                    .tables()
                    .get(0)
                    .layout();

            assertThat(TableQuery.parse(layout, 1, Map.of(key, good)::get)
                            .filters()
                            .values())
                    .containsExactly(held);
            assertThatThrownBy(() -> TableQuery.parse(layout, 1, Map.of(key, bad)::get))
                    .hasMessage(refusal);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyOrderAndRepetitionOfPagesGivesTheModelsRowsInEveryOrder(Dialect dialect, @TempDir Path dir) {
        Random random = new Random(Long.getLong("relay.seed", 1));
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Databases.migrate(world.config())) {
            world.write("contracts/own.yaml", DEFINITION);
            Tabled watch = Alerts.definitions(world.config())
                    .forTool()
                    .watch(TOKEN)
                    .orElseThrow()
                    .tabled();
            Table table = watch.tables().get(0);
            for (int round = 0; round < 6; round++) {
                List<Pay> pays = IntStream.range(0, 400)
                        .mapToObj(n -> {
                            BigInteger amount = new BigInteger(random.nextBoolean() ? 127 : random.nextInt(20), random);
                            return new Pay(
                                    n / 150,
                                    random.nextInt(12),
                                    random.nextInt(10),
                                    random.nextInt(4) == 0 ? amount.negate() : amount,
                                    random.nextInt(20) > 0);
                        })
                        .toList();
                List<DecodedEvent> events = IntStream.range(0, pays.size())
                        .mapToObj(n -> watch.schema().decode(raw(pays.get(n), n)))
                        .toList();
                database.transaction(sql -> {
                    sql.write(Query.of("delete from events"));
                    sql.write(TableStates.forget(TOKEN));
                    TableStates.settle(sql, List.of(watch));
                    return true;
                });
                List<List<DecodedEvent>> pages = new ArrayList<>();
                for (int from = 0, to; from < events.size(); from = to) {
                    to = Math.min(events.size(), from + 1 + random.nextInt(50));
                    pages.addAll(Collections.nCopies(
                            1 + random.nextInt(2), events.subList(Math.max(0, from - random.nextInt(5)), to)));
                }
                Collections.shuffle(pages, random);
                for (List<DecodedEvent> page : pages) {
                    database.transaction(sql -> {
                        Stored.store(
                                sql,
                                page.stream()
                                        .map(event -> StoredEvent.of(event, null))
                                        .toList());
                        if (random.nextInt(4) > 0) {
                            Changes changes = new Changes(List.of(table));
                            page.forEach(changes::add);
                            new Fold(sql, watch, table, TableStates.all(sql).get(0))
                                    .all(ControlTable.lastSeq(sql), changes);
                        }
                        return true;
                    });
                }
                boolean whole = database.transaction(sql ->
                        new Fold(sql, watch, table, TableStates.all(sql).get(0)).some(ControlTable.lastSeq(sql)));
                assertThat(whole).isTrue();

                List<Map<String, String>> model = model(pays);
                for (Column column : table.layout().columns()) {
                    boolean descending = random.nextBoolean();
                    String day = random.nextBoolean() ? "1970-01-02" : null;
                    Map<String, String> asked = new HashMap<>(Map.of("order", (descending ? "-" : "") + column.name()));
                    asked.put("day", day);
                    List<Map<String, String>> rows = read(
                            database,
                            TableQuery.parse(
                                    table.layout(),
                                    TableStates.all(database).get(0).id(),
                                    asked::get),
                            1 + random.nextInt(9));
                    Comparator<Map<String, String>> order = Comparator.comparing(
                            row -> row.get(column.name()) == null
                                    ? null
                                    : new BigInteger(row.get(column.name()).replaceAll("(?<=.)-", "")),
                            Comparator.nullsFirst(Comparator.naturalOrder()));
                    assertThat(rows)
                            .isSortedAccordingTo(descending ? order.reversed() : order)
                            .containsExactlyInAnyOrderElementsOf(model.stream()
                                    .filter(row -> day == null || day.equals(row.get("day")))
                                    .toList());
                }
            }
        }
    }

    private static RawEvent raw(Pay pay, int n) {
        MockEvent event = MockEvent.of(
                TOKEN, "pay", List.of(Vals.u32(pay.from()), Vals.u32(pay.to())), Scv.toInt128(pay.amount()));
        return Stored.raw(
                EventId.of(5 + n / 7, 1, 0, n),
                pay.day() * 86_400 + n,
                "",
                new MockEvent(TOKEN, event.topics(), event.value(), null, pay.succeeded()));
    }

    private static List<Map<String, String>> read(Database database, TableQuery query, int limit) {
        List<Map<String, String>> rows = new ArrayList<>();
        List<String> next = null;
        do {
            TableQuery.Page page = query.page(database, next, limit);
            page.rows()
                    .forEach(cells -> rows.add(query.layout()
                            .shown(cells)
                            .propertyStream()
                            .filter(cell -> !cell.getValue().isNull())
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey, cell -> cell.getValue().asText()))));
            next = page.next();
        } while (next != null);
        return rows;
    }

    private static List<Map<String, String>> model(List<Pay> pays) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (long cell = 0; cell < 36; cell++) {
            long day = cell / 12;
            long who = cell % 12;
            List<Pay> its = pays.stream()
                    .filter(pay -> pay.succeeded() && pay.day() == day)
                    .toList();
            List<Pay> in = its.stream().filter(pay -> pay.to() == who).toList();
            List<BigInteger> got = in.stream().map(Pay::amount).toList();
            List<BigInteger> paid = its.stream()
                    .filter(pay -> pay.from() == who && pay.amount().signum() > 0)
                    .map(pay -> pay.amount().negate())
                    .toList();
            Map<String, String> row = new HashMap<>(Map.of(
                    "who",
                    "" + who,
                    "day",
                    LocalDate.ofEpochDay(day).toString(),
                    "balance",
                    Stream.concat(got.stream(), paid.stream())
                            .reduce(BigInteger.ZERO, BigInteger::add)
                            .toString(),
                    "got",
                    "" + got.size()));
            if (!got.isEmpty()) {
                row.putAll(Map.of(
                        "least",
                        "" + Collections.min(got),
                        "most",
                        "" + Collections.max(got),
                        "first",
                        "" + in.get(0).from(),
                        "last",
                        "" + got.get(got.size() - 1)));
            }
            if (got.size() + paid.size() > 0) {
                rows.add(row);
            }
        }
        return rows;
    }
}
