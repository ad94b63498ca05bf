package io.sorobanrelay.platform.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.serve.http.events.SharedReads;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.table.view.Unchanged;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is kept between two queries must never change an answer. */
class KeptReadsTest {
    private static final String LAST_SEQ = "select last_seq + ? from control";

    @TempDir
    Path dir;

    private static long first(PreparedStatement statement, long more) throws SQLException {
        statement.setLong(1, more);
        ResultSet rows = statement.executeQuery();
        assertThat(rows.next()).isTrue();
        return rows.getLong(1);
    }

    @Test
    void aStatementThatWasClosedInMidResultHoldsNoOldSnapshot() throws SQLException {
        try (Database database = Events.database(dir);
                Connection reading = database.api().getConnection()) {
            try (PreparedStatement statement = reading.prepareStatement(LAST_SEQ)) {
                assertThat(first(statement, 0)).isZero();
            }
            Stored.writer(database).run(sql -> ControlTable.reserve(sql, 5));
            try (PreparedStatement other = reading.prepareStatement(LAST_SEQ + " c")) {
                assertThat(first(other, 0)).isEqualTo(5);
            }
        }
    }

    @Test
    void oneStatementCanBeOpenTwiceAndMoreCanBeUsedThanAreKept() throws SQLException {
        try (Database database = Events.database(dir);
                Connection reading = database.api().getConnection()) {
            for (int n = 0; n < 300; n++) {
                String sql = LAST_SEQ + " c" + (n % 2 == 0 ? 0 : n % 150);
                try (PreparedStatement outer = reading.prepareStatement(sql);
                        PreparedStatement inner = reading.prepareStatement(sql)) {
                    outer.setLong(1, n);
                    assertThat(first(inner, -n)).isEqualTo(-n);
                    ResultSet rows = outer.executeQuery();
                    assertThat(rows.next() && rows.getLong(1) == n).isTrue();
                }
            }
        }
    }

    @Test
    void aRequestSharesOnlyAReadThatBeganAfterItArrived() {
        try (Database database = Events.database(dir)) {
            SharedReads reads = new SharedReads(database);
            ToLongFunction<Sql> lastSeq = sql -> sql.readShared(Query.of("select last_seq from control"))
                    .get(0)
                    .number("last_seq");
            Sql waiting = reads.since(System.nanoTime() - 1);
            assertThat(lastSeq.applyAsLong(reads.since(System.nanoTime()))).isZero();

            Stored.writer(database).run(sql -> ControlTable.reserve(sql, 5));

            assertThat(lastSeq.applyAsLong(waiting)).isZero();
            assertThat(ControlTable.lastSeq(waiting)).isEqualTo(5);
            assertThat(lastSeq.applyAsLong(reads.since(System.nanoTime()))).isEqualTo(5);
        }
    }

    @Test
    void whatIsUnchangedIsReadAgainAfterAnyWriteUnderTheLock() {
        try (Database database = Events.database(dir)) {
            Unchanged<String, Integer> kept = new Unchanged<>();
            AtomicInteger reads = new AtomicInteger();
            assertThat(kept.get(database, "a", reads::incrementAndGet)).isEqualTo(1);
            assertThat(kept.get(database, "a", reads::incrementAndGet)).isEqualTo(1);
            assertThat(kept.get(database, "b", reads::incrementAndGet)).isEqualTo(2);
            Stored.writer(database).run(sql -> {});
            assertThat(kept.get(database, "a", reads::incrementAndGet)).isEqualTo(3);
        }
    }
}
