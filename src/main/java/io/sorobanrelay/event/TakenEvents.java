package io.sorobanrelay.event;

import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Which stored events each group has taken, in what order, and under what names. A single contract's are simply its rows of {@code events}. */
public final class TakenEvents {
    /** To SQLite, a cross join means that the left table leads. */
    public static final String AS_EVENTS = """
        (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
             e.closed_at, e.tx_hash,
        e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
        where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events""";

    private static final BulkWrite<StoredEvent> INSERT = new BulkWrite<StoredEvent>("watch_events")
            .column("seq", "bigint", StoredEvent::seq)
            .column("watch", "text", StoredEvent::watch)
            .column("contract_id", "text", event -> event.raw().contractId())
            .column("event_id", "text", event -> event.raw().key())
            .column("ledger", "bigint", event -> event.raw().ledger())
            .column("name", "text", StoredEvent::name)
            .column("subject", "text", StoredEvent::subject)
            .column("fields_json", "text", StoredEvent::fieldsJson);

    private static final String SAME_EVENT =
            "t.ledger = events.ledger and t.event_id = events.event_id and t.contract_id = events.contract_id";

    private TakenEvents() {}

    /** Those of the rows that are a group's. One that it has taken before keeps its seq. */
    public static Query insert(Dialect dialect, List<StoredEvent> rows) {
        List<StoredEvent> taken =
                rows.stream().filter(row -> row.watch() != null).toList();
        return INSERT.query(
                dialect,
                taken,
                INSERT.replacing("ledger, event_id, contract_id, watch", "seq") + ", renamed = "
                        + EventTable.renamed("watch_events", "excluded.name", "excluded.subject"));
    }

    /** The {@link RawEvent#globalKey}s of those of the events that the group has. */
    public static Set<String> keys(Sql sql, String group, List<RawEvent> events) {
        if (events.isEmpty()) {
            return Set.of();
        }
        Object[] ledgers = events.stream().map(RawEvent::ledger).distinct().toArray();
        Query taken = new Where()
                .and("watch = ?", group)
                .and("ledger in (" + Query.marks(ledgers.length) + ")", ledgers)
                .and(
                        Where.unindexed("event_id", true) + " in (" + Query.marks(events.size()) + ")",
                        events.stream().map(RawEvent::key).toArray())
                .query("select contract_id, event_id from watch_events", "");
        return sql.read(taken).stream().map(EventTable::globalKey).collect(Collectors.toSet());
    }

    /** The rows of {@code events} that the group has taken. */
    public static Where eventsOf(String group) {
        return new Where().and("exists (select 1 from watch_events t where " + SAME_EVENT + " and t.watch = ?)", group);
    }

    /** Narrows a condition on {@code events} to the rows that no other group has taken. */
    public static void byNoOther(Where events, String watchId) {
        events.and("not exists (select 1 from watch_events t where " + SAME_EVENT + " and t.watch <> ?)", watchId);
    }

    public static Query forget(String group) {
        return Query.of("delete from watch_events where watch = ?", group);
    }

    /** Before these rows of {@code events} go. Gives {@link PrunedEvents#COLUMNS} for each, with its group as the contract. */
    static List<Row> delete(Sql transaction, List<Long> seqs) {
        String taken = "select t.seq from events cross join watch_events t where events.seq in ("
                + Query.marks(seqs.size()) + ") and " + SAME_EVENT;
        return transaction.write(Query.with(
                "delete from watch_events where seq in (" + taken
                        + ") returning seq, watch as contract_id, name, subject, ledger",
                seqs));
    }
}
