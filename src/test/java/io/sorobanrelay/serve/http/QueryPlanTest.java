package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.ListUse;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.log.search.FieldFilters;
import io.sorobanrelay.log.search.Indexer;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.log.search.StoredOpenings;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.plugin.tricklepay.api.StreamEventsApi;
import io.sorobanrelay.plugin.tricklepay.api.StreamFilter;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamStatus;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.TestPostgres;
import io.vertx.core.http.HttpServerRequest;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each of these queries could read a watch's whole history, and some of them run every second. */
class QueryPlanTest {
    private static final int EVENTS = 30_000;
    private static final List<String> KEYS = List.of("a", "b", "c");
    private static final String BY_SEQ = "events_in_order_stored";
    private static final String BY_PLACE = "events_in_chain_order";
    private static final String BY_NAME = "events_by_name";
    private static final String ALL_BY_SEQ = "all_events_in_order_stored";
    private static final String ALL_BY_PLACE = "all_events_in_chain_order";

    /** An index of the log, or a reading of all its rows. */
    private static final Pattern WAY_INTO_LOG =
            Pattern.compile("\\b((all_)?events_(in|by)_\\w+|(SCAN|Seq Scan on) (events|e|o)\\b)");

    /** A sort of the rows that a query gives, as each database words it. A subquery's does not count. */
    private static final Pattern SORT =
            Pattern.compile("(?m)^USE TEMP B-TREE|Sort Key: (events\\.)?(ledger|seq|place)");

    @TempDir
    Path dir;

    private final SoftAssertions softly = new SoftAssertions();
    private Database database;

    /** Runs each query, and notes its plan. */
    private record Explaining(Database database, List<String> plans) implements Sql {
        @Override
        public Dialect dialect() {
            return database.dialect();
        }

        @Override
        public List<Row> read(Query query) {
            boolean sqlite = dialect() == Dialect.SQLITE;
            plans.add(database.forApi().read(query.within(sqlite ? "explain query plan " : "explain ", "")).stream()
                    .map(step -> sqlite
                            ? (step.number("parent") == 0 ? "" : "  ") + step.text("detail")
                            : step.text("QUERY PLAN"))
                    .collect(Collectors.joining("\n")));
            return database.read(query);
        }

        @Override
        public List<Row> write(Query query) {
            throw new AssertionError("a read has written: " + query);
        }
    }

    private String plans(Consumer<Sql> work) {
        List<String> plans = new ArrayList<>();
        work.accept(new Explaining(database, plans));
        return String.join("\n", plans);
    }

    private String usesOnly(String what, Consumer<Sql> work, String... indexes) {
        String plans = plans(work);
        softly.assertThat(WAY_INTO_LOG
                        .matcher(plans)
                        .results()
                        .map(MatchResult::group)
                        .toList())
                .as("%s:%n%s%n", what, plans)
                .containsOnly(indexes);
        return plans;
    }

    /** With a sort, the limit would not bound what is read. */
    private void walks(String what, Consumer<Sql> work, String... indexes) {
        softly.assertThat(usesOnly(what, work, indexes)).as(what).doesNotContainPattern(SORT);
    }

    private static StoredEvent event(int n) {
        EventId id = EventId.of(1 + n / 10, 1, 0, n);
        RawEvent raw = new RawEvent(KEYS.get(n % 3), id.toString(), id, id.ledger(), null, "", true, List.of(), "");
        return new StoredEvent(
                1 + n % 3, 0, raw, n % 4 == 0 ? "created" : "withdrawn", StoredEvent.subjectOf("" + n / 12), "");
    }

    @ParameterizedTest
    @EnumSource
    void readsOfTheLogUseTheIndexThatFindsTheirRows(Dialect dialect) {
        try (Database opened = Stored.migrate(Configs.of(
                "DATA_DIR=" + dir, "DATABASE_URL=" + (dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase())))) {
            database = opened;
            KEYS.forEach(key -> Stored.watch(database, key));
            List<Failure> failures =
                    Stored.store(
                                    database,
                                    IntStream.range(0, EVENTS)
                                            .mapToObj(QueryPlanTest::event)
                                            .toList())
                            .stream()
                            .filter(event -> event.watchId() == 1 && event.seq() % 2 == 0)
                            .map(event -> Failure.of(
                                    event, null, "fault", event.seq() % 1000 == 0, true, true, Instant.EPOCH))
                            .toList();
            Stored.writer(database).run(sql -> FailedEventTable.replace(sql, 1, List.of(), failures, Instant.EPOCH));
            if (dialect == Dialect.POSTGRESQL) {
                // As autovacuum would. The relay never has SQLite gather statistics.
                database.write(Query.of("analyze"));
            }

            walks("after", sql -> EventLog.after(sql, 1, 100, 50, 1 << 20), BY_SEQ);
            usesOnly("find", sql -> EventLog.find(sql, 1, List.of(event(300), event(9000))), BY_PLACE);
            new Indexer(Stored.writer(database), new KnownTerms()).work();
            usesOnly(
                    "opening events",
                    sql -> new StoredOpenings(sql).first(Schema.none("a"), "a", "a", "created", List.of("7", "8")),
                    ALL_BY_SEQ);
            usesOnly("names", sql -> EventLog.names(sql, 1, 10), BY_NAME);
            for (boolean ascending : List.of(true, false)) {
                for (Place after : Arrays.asList(null, event(EVENTS / 2).place())) {
                    walks("a page of one watch", sql -> page(sql, Set.of("a"), ascending, after), BY_PLACE);
                    walks(
                            "a page of two",
                            sql -> page(sql, Set.of("a", "b"), ascending, after),
                            BY_PLACE,
                            ALL_BY_PLACE);
                    walks("a page of all", sql -> page(sql, Set.of(), ascending, after), ALL_BY_PLACE);
                }
            }
            usesOnly("a stream's history", sql -> streamHistory(sql), ALL_BY_SEQ);
            softly.assertThat(usesOnly(
                            "failures due", sql -> FailedEventTable.due(sql, Instant.ofEpochSecond(60), 200), BY_SEQ))
                    .contains("failed_events_due");
            softly.assertAll();
        }
    }

    private static void page(Sql sql, Set<String> keys, boolean ascending, Place after) {
        EventFilter filter = new EventFilter(
                new EventScope(keys, Set.of(), null, false),
                Set.of(),
                Set.of(),
                Set.of(),
                null,
                null,
                null,
                null,
                null,
                null,
                FieldFilters.NONE);
        assertThat(new EventSearch(sql, filter, ascending, false)
                        .page(after, 50, 1 << 20)
                        .events())
                .hasSize(50);
    }

    private static Reply streamHistory(Sql sql) {
        HttpServerRequest request = (HttpServerRequest) Proxy.newProxyInstance(
                QueryPlanTest.class.getClassLoader(),
                new Class<?>[] {HttpServerRequest.class},
                (proxy, method, arguments) -> "/streams/7/events");
        Watch contract = new Watch(
                "a",
                "a",
                new Scope.Contract("a"),
                Alerts.builtIn("tricklepay-stream").schema(),
                null,
                false,
                List.of(),
                false,
                ListUse.NONE);
        return new StreamEventsApi(contract, sql).history(new Request(request, "7", System.nanoTime()));
    }

    @ParameterizedTest
    @EnumSource
    void aSendersStreamsAreFoundByItsIndexAndNeverMixedWithThoseOfALookalike(Dialect dialect) {
        String sender = Vals.account("sender");
        String lookalike = "G" + "A".repeat(45) + sender.substring(46);
        String contract = Vals.contract("streams");
        try (Database opened = Stored.migrate(Configs.of(
                "DATA_DIR=" + dir, "DATABASE_URL=" + (dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase())))) {
            database = opened;
            database.transaction(sql -> sql.write(Query.each(
                    "insert into streams values (?, ?, ?, 'r', 't', 1, 0, 0, 1, 0, false, 0, 0, null)",
                    IntStream.range(0, 10_000).boxed().toList(),
                    id -> List.of(
                            contract,
                            id,
                            id % 500 == 0 ? sender : id % 500 == 1 ? lookalike : Vals.account("" + id % 500)))));
            if (dialect == Dialect.POSTGRESQL) {
                database.write(Query.of("analyze"));
            }
            Query list = new StreamFilter(sender, null, "t", null, null, null)
                    .list(
                            new StreamTable(dialect, contract),
                            EnumSet.allOf(StreamStatus.class),
                            0,
                            new StreamFilter.Slice(null, null, 0, 50));

            assertThat(StreamTable.streams(database.forApi().one(list)))
                    .map(stream -> stream.id().intValue())
                    .isEqualTo(
                            IntStream.range(0, 20).mapToObj(n -> 9500 - 500 * n).toList());
            assertThat(plans(sql -> sql.read(list)))
                    .contains("streams_by_sender")
                    .doesNotContainPattern("TEMP B-TREE|Sort");
        }
    }
}
