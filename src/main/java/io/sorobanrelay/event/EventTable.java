package io.sorobanrelay.event;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every event of every followed contract, with its raw XDR. */
public final class EventTable {
    private static final BulkWrite<StoredEvent> INSERT = new BulkWrite<StoredEvent>("events")
            .column("seq", "bigint", StoredEvent::seq)
            .column("contract_id", "text", event -> event.raw().contractId())
            .column("event_id", "text", event -> event.raw().key())
            .column("ledger", "bigint", event -> event.raw().ledger())
            .column("closed_at", "bigint", event -> event.raw().closedAt())
            .column("tx_hash", "text", event -> event.raw().txHash())
            .column("in_successful_call", "boolean", event -> event.raw().inSuccessfulCall())
            .column("watch", "text", StoredEvent::watch)
            .column("name", "text", StoredEvent::name)
            .column("subject", "text", StoredEvent::subject)
            .column("topics_json", "text", StoredEvent::topicsJson)
            .column("value_json", "text", StoredEvent::valueJson)
            .column("fields_json", "text", StoredEvent::ownFields)
            .column("topics_xdr", "text", event -> String.join(",", event.raw().topics()))
            .column("value_xdr", "text", event -> event.raw().value());

    /** COPY takes half the time of an insert that minds conflicts, but needs a query first. */
    private static final int WORTH_COPYING = 500;

    /** A group's row has the seq of the event that it was the first to store. */
    private static final String READ_AFTER_WALLETS = """
            (excluded.watch is null and events.own_seq is null
            and (select 1 from watch_events w where w.seq = events.seq and w.watch like 'wallets:%') is not null)""";

    /** For a FROM clause: the events that wallets stored first, each under the seq at which its contract's own watch read it. */
    public static final String AS_READ_LATER = """
            (select own_seq as seq, watch, contract_id, event_id, ledger, name, subject, fields_json, closed_at, tx_hash,
            in_successful_call, topics_json, value_json, topics_xdr, value_xdr from events where own_seq is not null) events""";

    private EventTable() {}

    /**
     * Stores each event once, under its own watch's seq here, or else the first. Its name and subject are those of its contract's own watch,
     * or else of the group with the lowest id, whichever watch came first.
     *
     * @param transaction which has the control row locked, and is only read
     */
    public static Query insert(Sql transaction, List<StoredEvent> rows) {
        List<StoredEvent> once = rows;
        if (rows.stream().anyMatch(row -> row.watch() != null)) {
            Map<String, StoredEvent> byKey = new LinkedHashMap<>();
            Comparator<StoredEvent> precedence = Comparator.comparing(row -> requireNonNullElse(row.watch(), ""));
            rows.forEach(row -> byKey.merge(
                    row.raw().globalKey(),
                    row,
                    (first, next) -> next.watch() == null && first.watch() != null
                            ? next
                            : BinaryOperator.minBy(precedence)
                                    .apply(first, next)
                                    .at(first.seq())));
            once = List.copyOf(byKey.values());
        }
        Dialect dialect = transaction.dialect();
        if (dialect == Dialect.POSTGRESQL
                && once.size() >= WORTH_COPYING
                && transaction.read(anyAmong(once)).isEmpty()) {
            return INSERT.fresh(dialect, once);
        }
        return INSERT.query(dialect, once, """
            on conflict (ledger, event_id, contract_id) do update set watch = excluded.watch, name = excluded.name,
            subject = excluded.subject,
                fields_json = excluded.fields_json, renamed = #, own_seq = case when @ then excluded.seq else events.own_seq end
                where coalesce(excluded.watch, '') < events.watch or @""".replace("@", READ_AFTER_WALLETS)
                .replace("#", renamed("events", "excluded.name", "excluded.subject")));
    }

    /** Finds a stored event that may be one of them. The page before can have ended in their first ledger. */
    private static Query anyAmong(List<StoredEvent> rows) {
        List<RawEvent> events = rows.stream().map(StoredEvent::raw).toList();
        long first = events.stream().mapToLong(RawEvent::ledger).min().orElseThrow();
        long last = events.stream().mapToLong(RawEvent::ledger).max().orElseThrow();
        List<String> opening = events.stream()
                .filter(event -> event.ledger() == first)
                .map(RawEvent::key)
                .toList();
        return new Where()
                .and("contract_id = any(?)", (Object)
                        events.stream().map(RawEvent::contractId).distinct().toArray(String[]::new))
                .and(
                        "ledger between ? and ? and (ledger > ? or event_id = any(?))",
                        first,
                        last,
                        first,
                        opening.toArray(String[]::new))
                .query("select 1 from events", "limit 1");
    }

    /** The new value of a row's {@code renamed}. */
    static String renamed(String table, String name, String subject) {
        return "(#.renamed or #.name is distinct from ".replace("#", table) + name + " or " + table
                + ".subject is distinct from " + subject + ")";
    }

    /** Has the search index take these again if they were stored unreadable, and so with no addresses. It must come before {@link #reread}. */
    public static List<Query> reindexUnreadable(List<RawEvent> events) {
        List<List<@Nullable Object>> keys = events.stream()
                .map(raw -> Arrays.<@Nullable Object>asList(raw.ledger(), raw.key(), raw.contractId()))
                .toList();
        String update = """
                update # set renamed = true where (ledger, event_id, contract_id) in
                (select ledger, event_id, contract_id from events where ledger = ? and event_id = ? and contract_id = ? and topics_json is null)""";
        return List.of(
                new Query(update.replace("#", "events"), keys), new Query(update.replace("#", "watch_events"), keys));
    }

    /** The search index has these rows' names now. */
    public static Query nameIndexed(Dialect dialect, boolean ofGroups, Collection<Long> seqs) {
        String update = ofGroups ? "update watch_events set renamed = false" : "update events set renamed = false";
        return seqs.isEmpty()
                ? Query.NOTHING
                : new Where().oneOf(dialect, "seq", seqs).query(update, "");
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

    /** For each subject, the contract's first sound event of this name, as its own watch or a group reads it. */
    public static Query firstNamed(@Nullable String group, String contractId, String name, List<String> subjects) {
        EventSet events = group == null ? EventSet.ALL : EventSet.takenBy(group);
        List<Query> each = subjects.stream()
                .map(subject -> events.where(true)
                        .and("subject = ? and in_successful_call", subject)
                        .and(Where.unindexed("contract_id", true) + " = ?", contractId)
                        .and(Where.unindexed("name", true) + " = ?", name)
                        .and(
                                "not exists (select 1 from failed_events f where f.watch = ? and f.event_id = events.event_id and f.retry_at is null)",
                                requireNonNullElse(group, contractId))
                        .query(
                                "select * from (select * from " + events.table(),
                                "order by ledger, event_id limit 1) first_event"))
                .toList();
        return Query.with(
                each.stream().map(Query::sql).collect(Collectors.joining(" union all ")),
                each.stream().flatMap(one -> one.executions().get(0).stream()).toList());
    }

    /** Replaces what was made of stored events, unless a watch that comes before theirs and is still followed has named them. */
    public static Query reread(List<StoredEvent> events) {
        String sql = """
            update events set renamed = #, watch = ?, name = ?, subject = ?, topics_json = ?, value_json = ?, fields_json = ?
                where contract_id = ? and ledger = ? and event_id = ? and (coalesce(watch, '') >= ?
            or not exists (select 1 from contracts c where c.contract_id = coalesce(events.watch, events.contract_id) and followed))""";
        return new Query(
                sql.replace("#", renamed("events", "?", "?")),
                events.stream().map(EventTable::rereadValues).toList());
    }

    private static List<@Nullable Object> rereadValues(StoredEvent one) {
        RawEvent raw = one.raw();
        return Arrays.asList(
                one.name(),
                one.subject(),
                one.watch(),
                one.name(),
                one.subject(),
                one.topicsJson(),
                one.valueJson(),
                one.ownFields(),
                raw.contractId(),
                raw.ledger(),
                raw.key(),
                requireNonNullElse(one.watch(), ""));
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
                row.textOrNull("watch"),
                row.textOrNull("name"),
                row.textOrNull("subject"),
                row.textOrNull("topics_json"),
                row.textOrNull("value_json"),
                row.textOrNull("fields_json"));
    }
}
