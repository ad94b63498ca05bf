package io.sorobanrelay.store;

import java.time.Instant;
import java.util.List;

/** What an operator can do with dead letters. An empty list of ids means all of them. */
public record DeadLetters(Database database) {
    private static final String LETTER =
            "destination, contract_id, event_id, event_name, ledger, closed_at, body, link, silent";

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
        return database.transaction(sql -> {
            ControlTable.lock(sql);
            // By id from here on, so that a message which dies meanwhile is not deleted without being copied.
            List<Row> dead = sql.read(which(ids).query("select id from outbox", "order by id"));
            for (Row row : dead) {
                sql.write(Query.of(
                        "insert into outbox (" + LETTER + ", queued_at) select " + LETTER
                                + ", cast(? as bigint) from outbox where id = ?",
                        now,
                        row.number("id")));
                sql.write(Query.of("delete from outbox where id = ?", row.number("id")));
            }
            return dead.size();
        });
    }

    public int purge(List<Long> ids) {
        return database.write(which(ids).query("delete from outbox", "returning id"))
                .size();
    }

    private static Where which(List<Long> ids) {
        Where dead = new Where().and("dead_at is not null");
        return ids.isEmpty() ? dead : dead.and("id in (" + Query.marks(ids.size()) + ")", ids.toArray());
    }
}
