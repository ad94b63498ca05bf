package io.sorobanrelay.table;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.STRANGER;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.table;
import static io.sorobanrelay.support.Edits.view;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Many tables, long keys and wide numbers. */
class TableLimitsTest {
    private static final BigInteger WHOLE = BigInteger.TEN.pow(18);
    private static final String A_ROW_FOR_EACH_PING =
            "id: " + pool(1) + PINGS + "\ntables: {sums: {event: ping, key: {n: n}, add: {total: n}}}";

    @TempDir
    Path dir;

    private static Map<Long, Long> allocatedByThread() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadAllocatedBytes));
    }

    /**
     * Gives the fewest bytes that the service allocated for one of a few messages. That measures its work, in the database's rows
     * too, and unlike time it does not grow when the machine is busy.
     */
    private static long costOfAMessage(Rig rig, List<Long> numbers) {
        long least = Long.MAX_VALUE;
        for (long n : numbers) {
            Map<Long, Long> before = allocatedByThread();
            rig.emit(ping(1, n));
            rig.until(() -> assertThat(rig.claims()).contains(n));
            long bytes = allocatedByThread().entrySet().stream()
                    .filter(thread -> thread.getKey() != Thread.currentThread().getId())
                    .mapToLong(thread -> Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L)))
                    .sum();
            least = Math.min(least, bytes);
        }
        return least;
    }

    /** Starts with 300 definitions, of which the first so many have six tables each, and waits until those are built. */
    private static void startWithTablesIn(Rig rig, int definitions) {
        String six = IntStream.rangeClosed(1, 6)
                .mapToObj(n -> "t" + n + ": {event: ping, key: {lot: lot}, add: {total: n}}")
                .collect(Collectors.joining(", ", "\ntables: {", "}"));
        for (int n = 1; n <= 300; n++) {
            rig.write("contracts/own" + n + ".yaml", "id: " + pool(n) + PINGS + CHAT + (n <= definitions ? six : ""));
        }
        rig.start();
        await().pollInSameThread().atMost(World.PATIENCE.multipliedBy(3)).untilAsserted(() -> {
            rig.clock.advance(Duration.ofSeconds(1));
            assertThat(view(rig, "select count(*) as v from own" + definitions + "_t6"))
                    .hasSize(1);
            assertThat(rig.getJson("/tables").findValuesAsText("state").stream()
                            .filter("live"::equals)
                            .count())
                    .isEqualTo(6L * definitions);
        });
        rig.settle();
    }

    @Tag("long")
    @Test
    void aMessageCostsLittleMoreBesideEighteenHundredTablesThatItDoesNotTouch() {
        Map<Integer, Long> costs = new HashMap<>();
        for (int definitions : List.of(1, 300)) {
            try (Rig rig = Edits.rig(dir.resolve("with" + definitions), Dialect.POSTGRESQL)) {
                startWithTablesIn(rig, definitions);
                costs.put(definitions, costOfAMessage(rig, World.ids(1, 5)));
                rig.until(() -> assertThat(table(rig, "own1/t6")).isEqualTo("live [{lot:7,total:15}]"));
            }
        }

        assertThat(costs.get(300)).isPositive().isLessThan(4 * costs.get(1));
    }

    /** @param text gives each of the five keys */
    private static MockEvent note(long n, Supplier<String> text) {
        Map<String, SCVal> fields = new HashMap<>(Map.of("n", Vals.u32(n)));
        List.of("a", "b", "c", "d", "e").forEach(key -> fields.put(key, Vals.text(text.get())));
        return MockEvent.of(pool(1), "note", List.of(), Vals.struct(fields));
    }

    @ParameterizedTest
    @EnumSource
    void fiveLongTextKeysStopNeitherTheirContractNorItsNeighbour(Dialect dialect) {
        Random random = new Random(1);
        // Random letters of four bytes each, which the database cannot compress.
        Supplier<String> longText =
                () -> new String(random.ints(1000, 0x20000, 0x2A6D0).toArray(), 0, 1000);
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", "id: " + pool(1) + CHAT + """

                    events: {note: {fields: {n: u32, a: text, b: text, c: text, d: text, e: text}, template: 'claim #{{n}}'}}
                    tables: {notes: {event: note, key: {a: a, b: b, c: c, d: d, e: e}, add: {total: n}, last: {latest: a}}}
                    """);
            rig.start().emit(note(1, longText), ping(0, 2));
            rig.emit(note(3, () -> "short"), ping(0, 4));

            rig.until(
                    () -> assertThat(rig.claims()).as(rig.get("/health").body()).contains(2L, 3L, 4L));
            assertThat(rig.events("contract=own")).hasSize(2);
            rig.until(() -> assertThat(view(rig, "select total as v from own_notes where a = 'short'"))
                    .containsExactly("3"));
        }
    }

    /** Each amount goes to a holder of its own, so the event's view and the table's view have the same numbers. */
    private Rig paid(Dialect dialect, List<BigInteger> amounts) {
        Rig rig = Edits.rig(dir, dialect);
        rig.write(
                "contracts/coin.yaml",
                "extends: sep41-token\nid: " + pool(1) + "\ntypes: {amount: {decimals: 18}}"
                        + "\ntables: {got: {event: transfer, key: {holder: to}, add: {amount: amount}}}");
        rig.chain.close(amounts.stream()
                .map(amount -> MockEvent.of(
                        pool(1),
                        "transfer",
                        List.of(Vals.address(STRANGER), Vals.address(Vals.account("holder" + amount))),
                        Scv.toInt128(amount)))
                .toList());
        return rig;
    }

    private static List<String> wholes(Rig rig, String sql) {
        return view(rig, sql).stream()
                .map(value -> new BigDecimal(value, MathContext.DECIMAL32)
                        .movePointLeft(18)
                        .stripTrailingZeros()
                        .toPlainString())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void aViewOrdersAndComparesNumbersOfAnySize(Dialect dialect) {
        List<BigInteger> amounts = LongStream.of(5, 90, 1000, 20)
                .mapToObj(n -> WHOLE.multiply(BigInteger.valueOf(n)))
                .toList();
        try (Rig rig = paid(dialect, amounts).start()) {
            for (String name : List.of("coin_transfer", "coin_got")) {
                rig.until(() ->
                        assertThat(view(rig, "select amount as v from " + name)).hasSize(4));

                assertThat(wholes(rig, "select max(amount) as v from " + name)).containsExactly("1000");
                assertThat(wholes(rig, "select sum(amount) as v from " + name)).containsExactly("1115");
                assertThat(wholes(rig, "select amount as v from " + name + " order by amount"))
                        .containsExactly("5", "20", "90", "1000");
                assertThat(wholes(rig, "select amount as v from " + name + " where amount > 50e18 order by amount"))
                        .containsExactly("90", "1000");
            }
        }
    }

    @Test
    void onSqliteANumberPast64BitsIsARealWithItsDigitsInATwinOfTheView() {
        BigInteger widest = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
        BigInteger edge = BigInteger.valueOf(Long.MAX_VALUE);
        try (Rig rig = paid(Dialect.SQLITE, List.of(widest, edge, BigInteger.TWO.pow(63), BigInteger.TEN))
                .start()) {
            for (String name : List.of("coin_transfer", "coin_got")) {
                rig.until(() ->
                        assertThat(view(rig, "select amount as v from " + name)).hasSize(4));

                assertThat(view(rig, "select typeof(amount) as v from " + name + " order by amount"))
                        .containsExactly("integer", "integer", "real", "real");
                rig.until(() -> assertThat(
                                view(rig, "select typeof(amount) || ' ' || amount as v from " + name + "_exact"))
                        .containsExactlyInAnyOrder(
                                "text 10", "text " + edge, "text 9223372036854775808", "text " + widest));
                assertThat(view(
                                rig,
                                "select * from (select amount as v, * from " + name
                                        + " union all select amount, * from " + name + "_exact)"))
                        .as("the two have the same columns")
                        .hasSize(8);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableGetsItsIndexesOnceItNeedsThemAndGivesTheSamePagesBeforeAndAfter(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", A_ROW_FOR_EACH_PING);
            Supplier<List<String>> greatest =
                    () -> rig.getJson("/tables/own/sums?order=-total&limit=2").findValuesAsText("total");
            rig.start().chain.close(Edits.pings(1, 1, Indexes.FEW_ROWS));
            rig.until(() -> assertThat(greatest.get()).containsExactly("5000", "4999"));
            assertThat(indexes(rig)).isZero();

            rig.emit(ping(1, 6000));
            rig.until(() -> assertThat(indexes(rig)).isOne());
            assertThat(greatest.get()).containsExactly("6000", "5000");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatIsNeverQuietGetsItsIndexesBeforeTheyTakeLongToMake(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", A_ROW_FOR_EACH_PING);
            rig.start().emit(ping(1, 1));
            rig.until(() ->
                    assertThat(view(rig, "select count(*) as v from own_sums")).containsExactly("1"));
            TableState sums = TableStates.declaredBy(rig.database(), List.of()).get(0);

            // In one transaction, so that the service has no quiet moment in which to see it.
            assertThat(Stored.writer(rig.database())
                            .<List<Integer>>get(sql -> IntStream.of(999_999, 1)
                                    .mapToObj(rows -> {
                                        Indexes.grown(sql, sums.id(), sums.relation(), rows);
                                        return TableStates.unindexed(sql, Indexes.FEW_ROWS)
                                                .size();
                                    })
                                    .toList()))
                    .containsExactly(1, 0);
            assertThat(indexes(rig)).isOne();
        }
    }

    @Test
    void aPauseBetweenThePagesOfABackfillIsNoReasonToMakeIndexes() {
        try (Rig rig = Edits.rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/own.yaml", A_ROW_FOR_EACH_PING);
            rig.start().emit(ping(1, 1));
            rig.until(() ->
                    assertThat(view(rig, "select count(*) as v from own_sums")).containsExactly("1"));
            rig.stop();
            rig.execute("update table_versions set unindexed_rows = 6000");
            Indexes behind = new Indexes(Stored.writer(rig.database()), key -> true);

            IntStream.range(0, 60).forEach(look -> behind.addWhereQuiet());
            assertThat(indexes(rig)).isZero();
            behind.addWhereQuiet();
            assertThat(indexes(rig)).isOne();
        }
    }

    /** Those of the relay's tables' columns, apart from their keys. */
    private static long indexes(Rig rig) {
        String names = rig.database().dialect() == Dialect.SQLITE
                ? "select name from sqlite_master"
                : "select indexname as name from pg_indexes";
        return rig.rows(names).stream()
                .filter(row -> row.text("name").matches("relay_rows_\\d+_\\p{XDigit}{8}_[cs]\\d+"))
                .count();
    }

    @Test
    void anOldVersionThatWasInUseWhenItWasReplacedIsDroppedLater() {
        try (Rig rig = Edits.rig(dir, Dialect.POSTGRESQL)) {
            String own = "id: " + pool(1) + PINGS + Edits.SUMS;
            rig.write("contracts/own.yaml", own);
            rig.start().emit(ping(1, 1));
            Supplier<List<String>> relation =
                    () -> view(rig, "select relation as v from sql_views where name = 'own_sums'");
            rig.until(() -> assertThat(relation.get()).hasSize(1));
            String old = relation.get().get(0);
            rig.execute("create view in_use as select * from " + old);
            rig.edit("own.yaml", own.replace("add:", "subtract:"), "own");
            rig.until(() -> assertThat(relation.get()).hasSize(1).doesNotContain(old));
            Edits.pass(rig, Duration.ofMinutes(1));
            rig.settle();

            rig.execute("drop view in_use");

            rig.until(() -> assertThat(rig.count("pg_class where relname = '" + old + "'"))
                    .isZero());
        }
    }
}
