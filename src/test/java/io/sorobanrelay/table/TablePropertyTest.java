package io.sorobanrelay.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.filter.Filter;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.read.TableQuery;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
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
              sizes:
                - {event: pay, key: {amount: amount, who: to}, count: got}
            """;

    /** Around the ends of SQLite's integers, past which a number is stored in another form. */
    private static final List<BigInteger> EDGES = Stream.of(-1, 0, 1)
            .map(step -> BigInteger.TWO.pow(63).add(BigInteger.valueOf(step)))
            .toList();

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
            Relation relation = new Relation("", layout, true);

            assertThat(TableQuery.parse(relation, Parameters.of(Map.of(key, List.of(good))))
                            .filters()
                            .get(0)
                            .forms())
                    .containsExactly(held);
            assertThatThrownBy(() -> TableQuery.parse(relation, Parameters.of(Map.of(key, List.of(bad)))))
                    .hasMessage(refusal);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyOrderAndRepetitionOfPagesGivesTheModelsRowsInEveryOrder(Dialect dialect, @TempDir Path dir) {
        Random random = new Random(Long.getLong("relay.seed", 1));
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            world.write("contracts/own.yaml", DEFINITION);
            Watch watch =
                    Alerts.definitions(world.config()).forTool().watch(TOKEN).orElseThrow();
            for (int round = 0; round < 6; round++) {
                List<Pay> pays = IntStream.range(0, 400)
                        .mapToObj(n -> {
                            BigInteger amount = random.nextInt(8) == 0
                                    ? EDGES.get(random.nextInt(EDGES.size()))
                                    : new BigInteger(random.nextBoolean() ? 127 : random.nextInt(20), random);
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
                List<TableState> states = play(database, "round" + round, watch, events, random);
                compare(database, states.get(0).relation(), model(pays), "day", () -> "1970-01-02", random);
                List<Map<String, String>> sizes = sizes(pays);
                compare(
                        database,
                        states.get(1).relation(),
                        sizes,
                        "amount",
                        () -> sizes.get(random.nextInt(sizes.size())).get("amount"),
                        random);
            }
        }
    }

    /** Stores the events in overlapping pages, in any order and some twice. */
    static List<TableState> play(
            Database database, String name, Watch watch, List<DecodedEvent> events, Random random) {
        Writer writer = Stored.writer(database);
        long id = Stored.watch(database, "contracts:" + name);
        writer.run(sql -> TableStates.settle(sql, id, watch.tables(), 1, true, Instant.EPOCH));
        List<List<DecodedEvent>> pages = new ArrayList<>();
        for (int from = 0, to; from < events.size(); from = to) {
            to = Math.min(events.size(), from + 1 + random.nextInt(50));
            pages.addAll(Collections.nCopies(
                    1 + random.nextInt(2), events.subList(Math.max(0, from - random.nextInt(5)), to)));
        }
        Collections.shuffle(pages, random);
        List<StoredEvent> unread = new ArrayList<>();
        for (List<DecodedEvent> page : pages) {
            writer.run(sql -> {
                List<StoredEvent> rows =
                        page.stream().map(event -> StoredEvent.of(id, event)).toList();
                List<StoredEvent> known = EventLog.find(sql, id, rows);
                unread.addAll(Stored.store(
                        sql,
                        IntStream.range(0, rows.size())
                                .filter(i -> known.get(i) == null)
                                .mapToObj(rows::get)
                                .toList()));
                if (random.nextInt(4) > 0) {
                    // These changes fit only if the page is all new and the tables are not behind.
                    Changes changes = new Changes(watch.tables());
                    page.forEach(changes::add);
                    fold(sql, id, watch, unread, changes);
                }
            });
        }
        writer.run(sql -> fold(sql, id, watch, unread, new Changes(List.of())));
        return TableStates.of(database, id);
    }

    private static void fold(Locked sql, long id, Watch watch, List<StoredEvent> unread, Changes prepared) {
        new Fold(
                        sql,
                        id,
                        watch.schema(),
                        watch.tables(),
                        watch.schema().events().keySet())
                .add(reader -> unread, prepared);
        unread.clear();
    }

    /** Pages through the table in the order of each column, with or without a filter on one key. */
    private static void compare(
            Database database,
            Relation relation,
            List<Map<String, String>> model,
            String key,
            Supplier<String> values,
            Random random) {
        for (Column column : relation.layout().columns()) {
            boolean descending = random.nextBoolean();
            String value = random.nextBoolean() ? values.get() : null;
            List<Column> numbers = relation.layout().columns().stream()
                    .filter(one -> one.type().isInteger())
                    .toList();
            String ranged = numbers.get(random.nextInt(numbers.size())).name();
            Filter.Operator operator =
                    List.of(Filter.Operator.values()).get(random.nextInt(Filter.Operator.values().length));
            String bound = random.nextInt(4) == 0
                    ? null
                    : model.get(random.nextInt(model.size())).get(ranged);
            Map<String, List<String>> asked = Map.of(
                    "order",
                    List.of((descending ? "-" : "") + column.name()),
                    key,
                    Stream.ofNullable(value).toList(),
                    ranged + "." + operator.word(),
                    Stream.ofNullable(bound).toList());
            List<Map<String, String>> rows =
                    read(database, TableQuery.parse(relation, Parameters.of(asked)), 1 + random.nextInt(9));
            Comparator<Map<String, String>> order = Comparator.comparing(
                    row -> row.get(column.name()) == null
                            ? null
                            : new BigInteger(row.get(column.name()).replaceAll("(?<=.)-", "")),
                    Comparator.nullsFirst(Comparator.naturalOrder()));
            assertThat(rows)
                    .as("%s", asked)
                    .isSortedAccordingTo(descending ? order.reversed() : order)
                    .containsExactlyInAnyOrderElementsOf(model.stream()
                            .filter(row -> value == null || value.equals(row.get(key)))
                            .filter(row -> bound == null
                                    || (row.get(ranged) != null
                                            && operator.holds(
                                                    new BigInteger(row.get(ranged)).compareTo(new BigInteger(bound)))))
                            .toList());
        }
    }

    private static List<Map<String, String>> sizes(List<Pay> pays) {
        return pays.stream()
                .filter(Pay::succeeded)
                .collect(Collectors.groupingBy(pay -> List.of("" + pay.amount(), "" + pay.to()), Collectors.counting()))
                .entrySet()
                .stream()
                .map(row -> Map.of(
                        "amount", row.getKey().get(0), "who", row.getKey().get(1), "got", "" + row.getValue()))
                .toList();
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

    static List<Map<String, String>> read(Database database, TableQuery query, int limit) {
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
