package io.sorobanrelay.platform.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.TestPostgres;
import java.math.BigInteger;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BulkWriteTest {
    private static final BigInteger WIDEST = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
    private static final BulkWrite<Thing> THINGS = new BulkWrite<Thing>("things")
            .column("kind", "text", thing -> "one")
            .column("id", "numeric", Thing::id)
            .column("note", "text", Thing::note)
            .column("made", "bigint", Thing::made)
            .column("sound", "boolean", Thing::sound);

    @TempDir
    Path dir;

    private record Thing(BigInteger id, String note, Instant made, boolean sound) {
        static Thing of(Row row) {
            return new Thing(row.wide("id"), row.textOrNull("note"), row.instantOrNull("made"), row.flag("sound"));
        }
    }

    private Database open(Dialect dialect) {
        Database database = Stored.migrate(Configs.of(
                "DATA_DIR=" + dir, "DATABASE_URL=" + (dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase())));
        database.write(Query.of(
                "create table things (kind text, id " + dialect.columnTypes().get("wide")
                        + ", note text, made bigint, sound boolean, primary key (kind, id))"));
        return database;
    }

    private static List<Thing> things(int count) {
        List<String> notes = Arrays.asList(
                null, "", "\\N", "\\.", "a\tb\r\n\"c\",{}", "é🐋", "x".repeat(65_530), "🐋".repeat(40_000));
        return IntStream.range(0, count)
                .mapToObj(n -> new Thing(
                        n < count / 2
                                ? BigInteger.valueOf(n * 10_000L)
                                : WIDEST.subtract(BigInteger.valueOf(count - 1 - n)),
                        n < 40 ? notes.get(n % notes.size()) : "note " + n,
                        n % 3 == 0 ? null : Instant.ofEpochMilli(n),
                        n % 2 == 0))
                .toList();
    }

    private static List<Thing> stored(Sql sql) {
        return sql.read(Query.of("select * from things order by id")).stream()
                .map(Thing::of)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void freshRowsAreStoredAsTheyAreAndOnlyThoseThatWereReadAreChanged(Dialect dialect) {
        try (Database database = open(dialect)) {
            List<Thing> things = things(3000);
            database.transaction(sql -> sql.write(THINGS.fresh(dialect, things)));
            assertThat(stored(database)).isEqualTo(things);

            List<Thing> changed = List.of(
                    new Thing(BigInteger.ZERO, "new", null, false), new Thing(WIDEST, null, Instant.EPOCH, true));
            Stored.writer(database).get(sql -> {
                Map<BigInteger, Row> read = sql
                        .read(new Where()
                                .and("kind = ?", "one")
                                .byKey(
                                        dialect,
                                        "select id, " + dialect.place() + " from things",
                                        "id",
                                        List.of(WIDEST, BigInteger.ONE, BigInteger.ZERO)))
                        .stream()
                        .collect(Collectors.toMap(row -> row.wide("id"), row -> row));
                assertThat(read).containsOnlyKeys(BigInteger.ZERO, WIDEST);
                return sql.write(THINGS.update(
                        dialect,
                        changed,
                        List.of("kind", "id"),
                        thing -> read.get(thing.id()).textOrNull("place")));
            });
            List<Thing> expected = new ArrayList<>(things);
            expected.set(0, changed.get(0));
            expected.set(things.size() - 1, changed.get(1));
            assertThat(stored(database)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void aFailureOnEitherSideLeavesNothingAndTheNextWriteWorks(Dialect dialect) {
        try (Database database = open(dialect)) {
            List<Thing> things = things(3000);
            List<Thing> repeating = new ArrayList<>(things);
            repeating.add(1, things.get(0));
            List<Thing> broken = new ArrayList<>(things);
            broken.set(2000, null);
            for (int i = 0; i < 4; i++) {
                assertThatThrownBy(() -> database.transaction(sql -> sql.write(THINGS.fresh(dialect, repeating))))
                        .isInstanceOf(StoreException.class)
                        .hasStackTraceContaining(dialect == Dialect.SQLITE ? "UNIQUE" : "duplicate key");
                assertThatThrownBy(() -> database.transaction(sql -> sql.write(THINGS.fresh(dialect, broken))))
                        .isInstanceOf(NullPointerException.class);
            }
            database.transaction(sql -> sql.write(THINGS.fresh(dialect, things)));
            assertThat(stored(database)).isEqualTo(things);
        }
    }

    @Test
    void aRowThatWasEditedByHandMeanwhileFailsTheUpdate() {
        try (Database database = open(Dialect.POSTGRESQL)) {
            List<Thing> things = things(2);
            database.write(THINGS.fresh(Dialect.POSTGRESQL, things));
            assertThatThrownBy(() -> database.transaction(sql -> {
                        String place = sql.read(
                                        Query.of("select " + Dialect.POSTGRESQL.place() + " from things where id = 0"))
                                .get(0)
                                .text("place");
                        database.write(Query.of("update things set note = 'by hand'"));
                        return sql.write(THINGS.update(
                                Dialect.POSTGRESQL, things.subList(0, 1), List.of("kind", "id"), thing -> place));
                    }))
                    .hasStackTraceContaining("a row was changed from outside the relay");
        }
    }

    @Test
    void onlyTheQueryThatAsksForItIsPlannedForItsValues() {
        try (Database database = open(Dialect.POSTGRESQL)) {
            Query mode = Query.of("select current_setting(?) as mode", "plan_cache_mode");
            assertThat(Stream.of(mode, mode.plannedForItsValues(), mode)
                            .map(query -> database.forApi().one(query).text("mode")))
                    .containsExactly("force_generic_plan", "force_custom_plan", "force_generic_plan");
        }
    }

    @Test
    void aLongStatementOutlastsTheUsualWaitForAnAnswer() {
        Config config = Configs.of("DATABASE_URL=" + TestPostgres.newDatabase() + "&socket_timeout=1");
        Stored.migrate(config).close();
        Query slow = Query.of("select pg_sleep(1.3)");
        try (Database database = Databases.forService(config, null)) {
            Stored.writer(database).run(sql -> sql.writeAtLength(slow));
            assertThatThrownBy(() -> Stored.writer(database).run(sql -> {
                        sql.writeAtLength(Query.of("select 1"));
                        sql.write(slow);
                    }))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void withoutStatisticsPostgresCompilesNothingAndFindsRowsByTheirWholeKey() {
        try (Database database = open(Dialect.POSTGRESQL)) {
            assertThat(database.forApi().read(Query.of("show jit")).get(0).text("jit"))
                    .isEqualTo("off");
            database.write(Query.of("alter table things set (autovacuum_enabled = off)"));
            database.transaction(sql -> sql.write(THINGS.fresh(Dialect.POSTGRESQL, things(20_000))));
            Query wanted = new Where()
                    .and("kind = ?", "one")
                    .byKey(
                            Dialect.POSTGRESQL,
                            "select * from things",
                            "id",
                            LongStream.range(0, 2000)
                                    .mapToObj(BigInteger::valueOf)
                                    .toList());
            assertThat(database.read(new Query("explain " + wanted.sql(), wanted.executions())))
                    .anySatisfy(step ->
                            assertThat(step.text("QUERY PLAN")).containsPattern("Index Cond: .*kind.*id = wanted"));
        }
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void largePagesOfEventsAreStoredOnceHoweverTheyOverlap(Dialect dialect) {
        Schema plain = Schema.none(TokenScenario.CONTRACT);
        List<StoredEvent> events = IntStream.range(0, 4000)
                .mapToObj(n -> StoredEvent.of(
                        1, plain.decode(Events.at(1 + n / 700, n, TokenScenario.transfer(TokenScenario.CONTRACT, n)))))
                .toList();
        try (Database database = open(dialect)) {
            // Next to another in one ledger; sharing the first event; sharing the last; around another; and within one.
            for (int[] page : new int[][] {
                {0, 600}, {600, 1200}, {1199, 1800}, {2400, 3000}, {1800, 2401}, {3400, 3401}, {3000, 4000}, {100, 690}
            }) {
                List<StoredEvent> offered = events.subList(page[0], page[1]);
                List<StoredEvent> known = EventLog.find(database, 1, offered);
                Stored.store(
                        database,
                        IntStream.range(0, offered.size())
                                .filter(i -> known.get(i) == null)
                                .mapToObj(offered::get)
                                .toList());
            }
            assertThat(Stored.all(database).stream()
                            .sorted(Comparator.comparing(StoredEvent::place))
                            .map(event -> event.at(0)))
                    .containsExactlyElementsOf(events);
        }
    }
}
