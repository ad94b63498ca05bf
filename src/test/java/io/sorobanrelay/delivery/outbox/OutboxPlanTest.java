package io.sorobanrelay.delivery.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Turn;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.TestPostgres;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A backlog is at its longest before PostgreSQL has statistics of it, and each of these runs for every message. */
class OutboxPlanTest {
    @Test
    void noReadOfAQueueSortsIt() {
        try (Database database = Stored.migrate(Configs.of("DATABASE_URL=" + TestPostgres.newDatabase()))) {
            database.write(Query.of("alter table outbox set (autovacuum_enabled = false)"));
            String key = "webhook:127.0.0.1#4d547a43";
            List<OutboxMessage> backlog = IntStream.range(0, 10_000)
                    .mapToObj(i -> new OutboxMessage(
                            key, 1, Vals.contract("busy"), "" + i, "pay", 1, null, "x".repeat(400), null, false, ""))
                    .toList();
            database.write(OutboxTable.enqueue(Dialect.POSTGRESQL, backlog, Instant.EPOCH));
            OutboxRow first = OutboxRow.of(
                    database.read(Query.of("select * from outbox limit 1")).get(0));

            assertThat(List.of(
                            OutboxTable.front(1, key, Instant.EPOCH, 1, 20),
                            OutboxTable.after(1, first, Instant.EPOCH, 16),
                            OutboxTable.ofTurnsAfter(Turn.BEFORE_ALL, key, Instant.EPOCH, 1)))
                    .allSatisfy(query -> assertThat(
                                    database.read(new Query("explain " + query.sql(), query.executions())))
                            .extracting(step -> step.text("QUERY PLAN"))
                            .isNotEmpty()
                            .noneMatch(step -> step.contains("Sort") || step.contains("Seq Scan on outbox")));
        }
    }
}
