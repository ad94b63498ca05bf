package io.sorobanrelay.event;

import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.BulkInsert;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every event of every followed contract, with its raw XDR. */
public final class EventTable {
    private static final BulkInsert<StoredEvent> INSERT = new BulkInsert<StoredEvent>("events")
            .column("seq", "bigint", StoredEvent::seq)
            .column("contract_id", "text", event -> event.raw().contractId())
            .column("event_id", "text", event -> event.raw().key())
            .column("ledger", "bigint", event -> event.raw().ledger())
            .column("closed_at", "bigint", event -> event.raw().closedAt())
            .column("tx_hash", "text", event -> event.raw().txHash())
            .column("in_successful_call", "boolean", event -> event.raw().inSuccessfulCall())
            .column("name", "text", StoredEvent::name)
            .column("subject", "text", StoredEvent::subject)
            .column("topics_json", "text", StoredEvent::topicsJson)
            .column("value_json", "text", StoredEvent::valueJson)
            .column("topics_xdr", "text", event -> String.join(",", event.raw().topics()))
            .column("value_xdr", "text", event -> event.raw().value());

    private EventTable() {}

    /** @param allNew whether they are all above the high-water mark, which spares the database a search for each */
    public static Query insert(Dialect dialect, List<StoredEvent> events, boolean allNew) {
        return INSERT.query(dialect, events, allNew ? "" : "on conflict (ledger, event_id, contract_id) do nothing");
    }

    /** The {@link RawEvent#globalKey}s of those of the events that are stored. */
    public static Set<String> storedKeys(Sql sql, List<RawEvent> events) {
        if (events.isEmpty()) {
            return Set.of();
        }
        long first = events.stream().mapToLong(RawEvent::ledger).min().orElseThrow();
        Query stored = withKeys(events).and("ledger >= ?", first).query("select contract_id, event_id from events", "");
        return sql.read(stored).stream().map(EventTable::globalKey).collect(Collectors.toSet());
    }

    static Where withKeys(List<RawEvent> events) {
        Object[] contracts =
                events.stream().map(RawEvent::contractId).distinct().toArray();
        return new Where()
                .and("contract_id in (" + Query.marks(contracts.length) + ")", contracts)
                .and(
                        "event_id in (" + Query.marks(events.size()) + ")",
                        events.stream().map(RawEvent::key).toArray());
    }

    static String globalKey(Row row) {
        return row.text("contract_id") + "/" + row.text("event_id");
    }

    /** A contract's next events in chain order. */
    public static Query ofContract(String contractId, @Nullable RawEvent after, int limit) {
        Where where = new Where().and("contract_id = ?", contractId);
        if (after != null) {
            where.and("ledger >= ? and (ledger, event_id) > (?, ?)", after.ledger(), after.ledger(), after.key());
        }
        return where.query("select * from events", "order by ledger, event_id limit ?", limit);
    }

    /** For each subject, the contract's first sound event of this name. */
    public static Query firstNamed(String contractId, String name, List<String> subjects) {
        String one = "select * from (select * from events e where subject = ? and "
                + Where.unindexed("contract_id", true) + " = ? and "
                + Where.unindexed("name", true) + " = ? and in_successful_call"
                + " and not exists (select 1 from failed_events f where f.contract_id = e.contract_id and f.event_id = e.event_id and f.retry_at is null)"
                + " order by ledger, event_id limit 1) first_event";
        return Query.with(
                String.join(" union all ", Collections.nCopies(subjects.size(), one)),
                subjects.stream()
                        .flatMap(subject -> Stream.of(subject, contractId, name))
                        .toList());
    }

    /** Replaces what was made of stored events. */
    public static Query reread(List<StoredEvent> events) {
        List<List<@Nullable Object>> rows =
                events.stream().map(EventTable::rereadValues).toList();
        String set = "update events set name = ?, subject = ?, topics_json = ?, value_json = ?";
        return new Query(set + " where contract_id = ? and ledger = ? and event_id = ?", rows);
    }

    private static List<@Nullable Object> rereadValues(StoredEvent one) {
        RawEvent raw = one.raw();
        return Arrays.asList(
                one.name(),
                one.subject(),
                one.topicsJson(),
                one.valueJson(),
                raw.contractId(),
                raw.ledger(),
                raw.key());
    }

    public static StoredEvent event(Row row) {
        String topics = row.text("topics_xdr");
        RawEvent raw = new RawEvent(
                row.text("contract_id"),
                row.text("event_id"),
                EventId.parse(row.text("event_id")),
                row.number("ledger"),
                row.instantOrNull("closed_at"),
                row.text("tx_hash"),
                row.flag("in_successful_call"),
                topics.isEmpty() ? List.of() : List.of(topics.split(",", -1)),
                row.text("value_xdr"));
        return new StoredEvent(
                row.number("seq"),
                raw,
                row.textOrNull("name"),
                row.textOrNull("subject"),
                row.textOrNull("topics_json"),
                row.textOrNull("value_json"));
    }
}
