package io.sorobanrelay.log.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.Stored;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexerTest {
    private static final String TOKEN = Vals.contract("token");
    private static final int IN_A_COMMIT = 5000;

    @TempDir
    Path dir;

    private final KnownTerms known = new KnownTerms();

    /** The nth pays the holder n, and a hundred are in each ledger. */
    private static List<StoredEvent> payments(long watch, int from) {
        return IntStream.range(from, from + IN_A_COMMIT)
                .mapToObj(n -> Events.at(
                        1 + n / 100, n, MockEvent.of(TOKEN, "pay", List.of(Vals.address(holder(n))), Vals.u32(n))))
                .map(raw -> StoredEvent.of(watch, Schema.none(TOKEN).decode(raw)))
                .toList();
    }

    private static String holder(int n) {
        return Vals.account("holder" + n);
    }

    private void remember(List<StoredEvent> rows) {
        known.add(rows.stream()
                .map(row -> Map.entry(row, KnownTerms.of(row, null)))
                .toList());
    }

    private static List<Long> found(Database database, int n) {
        EventFilter filter = new EventFilter(
                new EventScope(Set.of(), Set.of(), null, false),
                Set.of(),
                Set.of(),
                Set.of(),
                holder(n),
                null,
                null,
                null,
                null,
                null,
                FieldFilters.NONE);
        return new EventSearch(database, filter, true, false)
                .page(null, 10, 1 << 20).events().stream()
                        .map(one -> one.event().raw().id().index())
                        .toList();
    }

    private static List<Long> segments(Database database) {
        return database.read(Query.of("select size from search_segments order by id")).stream()
                .map(row -> row.number("size"))
                .toList();
    }

    @Test
    void rowsAreFoundWhetherTheirTermsWereKnownOrAnotherProcessStoredThem() {
        try (Database database = Events.database(dir)) {
            long watch = Stored.watch(database, TOKEN);
            for (int commit = 0; commit < 4; commit++) {
                List<StoredEvent> rows = Stored.store(database, payments(watch, commit * IN_A_COMMIT));
                remember(commit % 2 == 1 ? rows : List.of());
            }
            new Indexer(Stored.writer(database), known).work();
            assertThat(segments(database)).containsExactly(20_000L);
            IntStream.of(0, 4999, 5000, 9999, 10_000, 14_999, 15_000, 19_999)
                    .forEach(n -> assertThat(found(database, n)).containsExactly((long) n));
        }
    }

    @Test
    void manyTermsAreFoundAtOnce() {
        try (Database database = Events.database(dir)) {
            long watch = Stored.watch(database, TOKEN);
            for (int commit = 0; commit < 2; commit++) {
                Stored.store(database, payments(watch, commit * IN_A_COMMIT));
                new Indexer(Stored.writer(database), known).work();
            }
            List<Integer> wanted = IntStream.range(0, 130).mapToObj(n -> n * 71).toList();
            List<Long> terms =
                    wanted.stream().map(n -> Term.ADDRESS.of(holder(n))).toList();

            assertThat(new Candidates(database, List.of(terms), new LedgerWindow(0, 1000), true).scattered())
                    .containsExactlyInAnyOrderElementsOf(
                            wanted.stream().map(n -> n + 1L).toList());
        }
    }

    @Test
    void aRowThatIsRenamedDuringASearchIsFoundByItsNewName() {
        try (Database database = Events.database(dir)) {
            long watch = Stored.watch(database, TOKEN);
            List<StoredEvent> rows = Stored.store(database, payments(watch, 0));
            Writer writer = Stored.writer(database);
            new Indexer(writer, known).work();
            long decoder = writer.get(sql -> Readers.add(sql, watch, Reader.Kind.DECODING, "", "edited"));
            EventScope all = new EventScope(Set.of(), Set.of(), null, false);
            EventSearch search = new EventSearch(
                    database,
                    new EventFilter(
                            all,
                            Set.of(),
                            Set.of("paid"),
                            Set.of(),
                            null,
                            null,
                            null,
                            null,
                            null,
                            null,
                            FieldFilters.NONE),
                    true,
                    false);

            writer.run(sql -> {
                sql.write(Query.of("update events set name = 'paid', unindexed = true where seq <= 3"));
                Readers.advance(sql, List.of(decoder), 3);
            });

            assertThat(search.page(null, 10, 1 << 20).events())
                    .extracting(one -> one.event().raw().id())
                    .containsExactlyElementsOf(rows.subList(0, 3).stream()
                            .map(row -> row.raw().id())
                            .toList());
        }
    }

    /** After a failover, the seqs of a commit that the database has forgotten go to other events. */
    @Test
    void theTermsOfAForgottenCommitAreNotTakenForThoseOfItsSuccessor() {
        try (Database database = Events.database(dir)) {
            long watch = Stored.watch(database, TOKEN);
            List<StoredEvent> forgotten = payments(watch, 0);
            remember(IntStream.range(0, IN_A_COMMIT)
                    .mapToObj(n -> forgotten.get(n).at(n + 1L))
                    .toList());
            Stored.store(database, payments(watch, 7000));
            new Indexer(Stored.writer(database), known).work();
            assertThat(segments(database)).containsExactly(5000L);
            assertThat(found(database, 7001)).containsExactly(7001L);
        }
    }

    @Test
    void whileTheLogGrowsQuicklyItsRowsWaitToShareASegment() {
        try (Database database = Events.database(dir)) {
            long watch = Stored.watch(database, TOKEN);
            Indexer indexer = new Indexer(Stored.writer(database), known);
            indexer.work();
            for (int commit = 0; commit < 2; commit++) {
                Stored.store(database, payments(watch, commit * IN_A_COMMIT));
                indexer.work();
                assertThat(segments(database)).isEmpty();
                assertThat(found(database, 3)).containsExactly(3L);
            }
            indexer.work();
            assertThat(segments(database)).containsExactly(10_000L);
        }
    }
}
