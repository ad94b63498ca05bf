package io.sorobanrelay.http.events;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.event.PrunedEvents;
import io.sorobanrelay.http.events.FeedSource.Head;
import io.sorobanrelay.query.EventFilter;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FeedSourceTest {
    private static final EventFilter ALL = filter(EventSet.ALL, null, null, null, null);

    @TempDir
    Path dir;

    private static EventFilter filter(EventSet events, String name, String subject, Long from, Long to) {
        EventFilter.Source source =
                new EventFilter.Source(EventSet.ALL, events.key() == null ? Set.of() : Set.of(events.key()), false);
        return new EventFilter(
                List.of(source),
                name == null ? Set.of() : Set.of(name),
                subject,
                null,
                null,
                from,
                to,
                null,
                null,
                null);
    }

    private Database open(Dialect dialect) {
        return Databases.migrate(Configs.of(
                "DATA_DIR=" + dir, "DATABASE_URL=" + (dialect == Dialect.SQLITE ? "" : TestPostgres.newDatabase())));
    }

    /** @param ledger in SQL, of the seq {@code n} */
    private static void store(Database database, int first, int last, String contract, String ledger, String value) {
        database.write(Query.of(
                "with recursive numbers (n) as (select " + first + " union all select n + 1 from numbers where n < ?)"
                        + " insert into events (seq, contract_id, event_id, ledger, tx_hash, in_successful_call, name,"
                        + " subject, topics_xdr, value_xdr) select n, ?, 'v2:' || n, " + ledger
                        + ", '', true, 'mint', 's' || n, '', ? from numbers",
                last,
                contract,
                value));
    }

    private static void prune(Database database, String which) {
        database.transaction(sql -> PrunedEvents.delete(
                sql, sql.read(Query.of("select " + PrunedEvents.COLUMNS + " from events where " + which))));
    }

    @ParameterizedTest
    @EnumSource
    void aLossIsToldOnceAndOnlyToFiltersThatSelectIt(Dialect dialect) {
        try (Database database = open(dialect)) {
            FeedSource source = new FeedSource(database);
            store(database, 1, 3, "live", "n + 100", "");
            store(database, 4, 6, "late", "n", "");
            prune(database, "contract_id = 'late'");
            Head head = source.head();
            assertThat(List.of(
                            ALL,
                            filter(EventSet.ofContract("late"), "mint", "s5", 5L, 5L),
                            filter(EventSet.ALL, null, null, 6L, null)))
                    .allMatch(filter -> source.lost(filter, 1, Head.ORIGIN, head));
            assertThat(List.of(
                            filter(EventSet.ofContract("live"), null, null, null, null),
                            filter(EventSet.ALL, "burn", null, null, null),
                            filter(EventSet.ALL, null, "s2", null, null),
                            filter(EventSet.ALL, null, null, 7L, null),
                            filter(EventSet.ALL, null, null, null, 3L)))
                    .noneMatch(filter -> source.lost(filter, 1, Head.ORIGIN, head));
            assertThat(source.lost(ALL, 6, Head.ORIGIN, head)).isFalse();

            prune(database, "seq = 1");
            assertThat(source.lost(ALL, 1, head, source.head())).isFalse();
            assertThat(source.lost(ALL, 0, head, source.head())).isTrue();

            database.write(Query.of("update control set pruned_seq = 3"));
            EventFilter other = filter(EventSet.ofContract("other"), null, null, null, null);
            assertThat(source.lost(other, 2, Head.ORIGIN, source.head())).isTrue();
            assertThat(source.lost(other, 3, Head.ORIGIN, source.head())).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void noReadGrowsWithTheSizeOfEventsOrOfHistory(Dialect dialect) {
        try (Database database = open(dialect)) {
            FeedSource source = new FeedSource(database);
            store(database, 1, 2, "huge", "n", "A".repeat(400_000));
            store(database, 3, 3, "live", "9000", "");
            store(database, 4, 21_000, "late", "10 + n / 7", "");

            FeedSource.Reading all = FeedSource.Reading.of(filter(EventSet.ALL, null, null, null, null));
            FeedSource.Next first = source.after(all, 0, 21_000);
            assertThat(first.bySeq()).hasSize(1);
            assertThat(first.through()).isEqualTo(first.bySeq().lastKey());
            assertThat(source.after(all, 20_990, 21_000).through()).isEqualTo(21_000);

            FeedSource.Search step = source.search(21_000, 10);
            assertThat(step.position()).isEqualTo(3);
            assertThat(source.search(3, step.nextLedger())).isEqualTo(new FeedSource.Search(2, null));
            assertThat(source.search(21_000, 0)).isEqualTo(new FeedSource.Search(0, null));
            assertThat(source.search(21_000, 9001)).isEqualTo(new FeedSource.Search(21_000, null));
        }
    }
}
