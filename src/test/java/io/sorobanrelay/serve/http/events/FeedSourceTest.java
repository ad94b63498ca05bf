package io.sorobanrelay.serve.http.events;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.log.search.FieldFilters;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.serve.http.events.FeedSource.Head;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FeedSourceTest {
    private static final EventScope EVERY = new EventScope(Set.of(), Set.of(), null, false);
    private static final EventFilter ALL = filter(EVERY, null, null, null, null);

    @TempDir
    Path dir;

    private static EventScope only(String key) {
        return new EventScope(Set.of(key), Set.of(), null, false);
    }

    private static EventFilter filter(EventScope scope, String name, String subject, Long from, Long to) {
        return new EventFilter(
                scope,
                Set.of(),
                name == null ? Set.of() : Set.of(name),
                subject == null ? Set.of() : Set.of(StoredEvent.subjectOf(subject)),
                null,
                null,
                from,
                to,
                null,
                null,
                FieldFilters.NONE);
    }

    private Database open(Dialect dialect) {
        return Stored.migrate(Configs.of(
                "DATA_DIR=" + dir, "DATABASE_URL=" + (dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase())));
    }

    /** Stores the events with the next seqs, which must be these. */
    private static void store(
            Database database, int first, int last, String key, IntUnaryOperator ledger, String value) {
        long watch = Stored.watch(database, key);
        List<StoredEvent> events = IntStream.rangeClosed(first, last)
                .mapToObj(n -> {
                    EventId id = EventId.of(ledger.applyAsInt(n), 1, 0, n);
                    RawEvent raw = new RawEvent(key, id.toString(), id, id.ledger(), null, "", true, List.of(), value);
                    return new StoredEvent(watch, 0, raw, "mint", StoredEvent.subjectOf("s" + n), "");
                })
                .toList();
        assertThat(Stored.store(database, events).get(0).seq()).isEqualTo(first);
    }

    private static void prune(Database database, String key, long throughSeq) {
        long watch = Stored.watch(database, key);
        Query rows = EventLog.of(watch)
                .and("seq <= ?", throughSeq)
                .query("select " + PrunedEvents.COLUMNS + " from events", "");
        Stored.writer(database).run(sql -> PrunedEvents.delete(sql, watch, sql.read(rows)));
    }

    @ParameterizedTest
    @EnumSource
    void aLossIsToldOnceAndOnlyToFiltersThatSelectIt(Dialect dialect) {
        try (Database database = open(dialect)) {
            FeedSource source = new FeedSource(database);
            store(database, 1, 3, "live", n -> n + 100, "");
            store(database, 4, 6, "late", n -> n, "");
            prune(database, "late", 6);
            Head head = source.head();
            assertThat(List.of(ALL, filter(only("late"), "mint", "s5", 5L, 5L), filter(EVERY, null, null, 6L, null)))
                    .allMatch(filter -> source.lost(filter, 1, Head.ORIGIN, head));
            assertThat(List.of(
                            filter(only("live"), null, null, null, null),
                            filter(EVERY, "burn", null, null, null),
                            filter(EVERY, null, "s2", null, null),
                            filter(EVERY, null, null, 7L, null),
                            filter(EVERY, null, null, null, 3L)))
                    .noneMatch(filter -> source.lost(filter, 1, Head.ORIGIN, head));
            assertThat(source.lost(ALL, 6, Head.ORIGIN, head)).isFalse();

            prune(database, "live", 1);
            assertThat(source.lost(ALL, 1, head, source.head())).isFalse();
            assertThat(source.lost(ALL, 0, head, source.head())).isTrue();

            database.write(Query.of("update control set pruned_seq = 3"));
            EventFilter other = filter(only("other"), null, null, null, null);
            assertThat(source.lost(other, 2, Head.ORIGIN, source.head())).isTrue();
            assertThat(source.lost(other, 3, Head.ORIGIN, source.head())).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void noReadGrowsWithTheSizeOfEventsOrOfHistory(Dialect dialect) {
        try (Database database = open(dialect)) {
            FeedSource source = new FeedSource(database);
            store(database, 1, 2, "huge", n -> n, "A".repeat(400_000));
            store(database, 3, 3, "live", n -> 9000, "");
            store(database, 4, 21_000, "late", n -> 10 + n / 7, "");

            EventScope.Bound all = EVERY.bind(database);
            FeedSource.Next first = source.after(all, 0, 21_000);
            assertThat(first.events()).hasSize(1);
            assertThat(first.through()).isEqualTo(first.events().get(0).event().seq());
            assertThat(source.after(all, 20_990, 21_000).through()).isEqualTo(21_000);
            assertThat(source.after(only("live").bind(database), 3, 21_000))
                    .isEqualTo(new FeedSource.Next(List.of(), 21_000));
            EventScope quiet = new EventScope(Set.of("huge", "live"), Set.of(), null, false);
            assertThat(source.after(quiet.bind(database), 3, 21_000)).isEqualTo(new FeedSource.Next(List.of(), 20_003));

            FeedSource.Search step = source.search(21_000, 10);
            assertThat(step.position()).isEqualTo(3);
            assertThat(source.search(3, step.nextLedger())).isEqualTo(new FeedSource.Search(2, null));
            assertThat(source.search(21_000, 0)).isEqualTo(new FeedSource.Search(0, null));
            assertThat(source.search(21_000, 9001)).isEqualTo(new FeedSource.Search(21_000, null));
        }
    }
}
