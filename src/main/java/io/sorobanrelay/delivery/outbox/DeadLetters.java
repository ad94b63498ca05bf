package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Where;
import java.time.Instant;
import java.util.List;

/** What an operator can do with dead letters. An empty list of ids means all of them. */
public record DeadLetters(Database database) {
    private static final int BATCH = 500;
    private static final String LETTER =
            "destination, watch, contract_id, event_id, event_name, ledger, closed_at, body, link, silent, alert";

    public List<OutboxRow> list(int limit) {
        return database.read(which(List.of()).query("select * from outbox", "order by id limit ?", limit)).stream()
                .map(OutboxRow::of)
                .toList();
    }

    public long count() {
        return database.read(which(List.of()).query("select count(*) as n from outbox", ""))
                .get(0)
                .number("n");
    }

    /** Each joins the tail of its queue afresh. Gives how many. */
    public int retry(List<Long> ids, Instant now) {
        List<Long> dead = database.read(which(ids).query("select id from outbox", "order by id")).stream()
                .map(row -> row.number("id"))
                .toList();
        int retried = 0;
        // In short transactions, since pages and the leader's lease wait for the same lock.
        for (List<Long> batch : Lists.batches(dead, BATCH)) {
            retried += database.transaction(sql -> {
                ControlTable.lock(sql);
                String copy = "select " + LETTER + ", " + now.toEpochMilli() + " from outbox";
                sql.write(which(batch).query("insert into outbox (" + LETTER + ", queued_at) " + copy, "order by id"));
                return sql.write(which(batch).query("delete from outbox", "returning id"))
                        .size();
            });
        }
        return retried;
    }

    public int purge(List<Long> ids) {
        return database.write(which(ids).query("delete from outbox", "returning id"))
                .size();
    }

    private static Where which(List<Long> ids) {
        Where dead = new Where().and("dead_at is not null");
        return ids.isEmpty() ? dead : dead.in("id", ids);
    }
}
