package io.sorobanrelay.log;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The last value of whatever is compared with the chain. The migration explains the columns. */
public final class KnownValues {
    private static final Xdr TEMPORARY = Xdr.symbol(Observed.Durability.TEMPORARY.word());

    private KnownValues() {}

    /** What is asked of a contract: the key of an entry, or a getter and its arguments. */
    public record Subject(String contractId, List<Xdr> topics) {
        public String id() {
            return DigestUtils.sha256Hex(contractId + text());
        }

        private String text() {
            return topics.stream().map(Xdr::base64).collect(Collectors.joining(" "));
        }

        /** Of an entry. */
        public Observed.Durability durability() {
            return Stream.of(Observed.Durability.values())
                    .filter(one -> Xdr.symbol(one.word()).equals(topics.get(1)))
                    .findFirst()
                    .orElseThrow();
        }

        public boolean isEntry() {
            return topics.get(0).equals(Xdr.symbol(Observed.STORAGE.word()));
        }

        public boolean expires() {
            return isEntry() && topics.get(1).equals(TEMPORARY);
        }
    }

    /**
     * @param event null until it has been read
     * @param pastEvent of a fixed entry, the last change that history has given
     */
    public record Known(
            Subject subject,
            @Nullable Xdr value,
            @Nullable EventId event,
            @Nullable Xdr past,
            @Nullable EventId pastEvent,
            boolean fixed) {
        static Known of(Row row) {
            return new Known(
                    new Subject(
                            row.text("contract"),
                            Stream.of(row.text("topics").split(" ", -1))
                                    .map(Xdr::ofBase64)
                                    .toList()),
                    Optional.ofNullable(row.textOrNull("value"))
                            .map(Xdr::ofBase64)
                            .orElse(null),
                    EventId.parse(row.text("event")),
                    Optional.ofNullable(row.textOrNull("past"))
                            .map(Xdr::ofBase64)
                            .orElse(null),
                    EventId.parse(row.text("past_event")),
                    row.flag("fixed"));
        }
    }

    /**
     * Takes in events that are new to the log.
     *
     * @param heard false for history. A fixed entry then keeps the value that its alerts last heard of, so a change in a gap is still told
     */
    public static void note(Locked sql, Schema schema, List<StoredEvent> added, boolean heard) {
        Map<Subject, StoredEvent> last = new HashMap<>();
        Set<Subject> fixed = new HashSet<>();
        for (StoredEvent event : added) {
            Observation source = Observed.is(event.raw())
                    ? schema.claimant(event.raw()).map(EventSchema::observation).orElse(null)
                    : null;
            boolean isFixed = source != null && !source.fixedTopics().isEmpty();
            if (isFixed
                    || (source instanceof Observation.Entry entry
                            && entry.durability() == Observed.Durability.TEMPORARY)) {
                last.merge(subject(event), event, BinaryOperator.maxBy(Comparator.comparing(StoredEvent::place)));
                if (isFixed) {
                    fixed.add(subject(event));
                }
            }
        }
        List<List<@Nullable Object>> kept = new ArrayList<>();
        List<List<@Nullable Object>> gone = new ArrayList<>();
        last.forEach((subject, event) -> {
            String value = Observed.after(event.raw()).map(Xdr::base64).orElse(null);
            if (value != null || fixed.contains(subject)) {
                // A temporary entry may have been made again with a shorter life, so the chain is asked for that after
                // every write.
                kept.add(Arrays.asList(
                        event.watchId(),
                        subject.id(),
                        subject.contractId(),
                        subject.text(),
                        heard ? value : null,
                        heard ? event.raw().key() : "",
                        heard || !subject.expires() ? null : value,
                        heard ? "" : event.raw().key(),
                        fixed.contains(subject),
                        !heard || (value != null && subject.expires()) ? Long.valueOf(0) : null));
            } else if (heard) {
                gone.add(
                        Arrays.asList(event.watchId(), subject.id(), event.raw().key()));
            }
        });
        sql.write(new Query("delete from known_values where watch = ? and id = ? and event <= ?", gone));
        sql.write(new Query(
                "insert into known_values values (?, ?, ?, ?, cast(? as text), ?, cast(? as text), ?, ?, cast(? as bigint)) on conflict (watch, id) do update set "
                        + (heard
                                ? "value = excluded.value, event = excluded.event, past = null, due = coalesce(excluded.due, known_values.due) where known_values.event <= excluded.event"
                                : "past = excluded.past, past_event = excluded.past_event, due = 0 where known_values.past_event < excluded.past_event and (known_values.value is null or known_values.event < excluded.past_event)"),
                kept));
    }

    /** The events, in these ledgers, that gave fixed entries and getters their present values. */
    public static Set<EventId> current(Sql sql, long watchId, long firstLedger, long lastLedger) {
        return sql
                .read(Query.of(
                        "select event from known_values where watch = ? and fixed and value is not null and event > ? and event <= ?",
                        watchId,
                        EventId.endOf(Math.max(0, firstLedger - 1)).toString(),
                        EventId.endOf(lastLedger).toString()))
                .stream()
                .map(row -> requireNonNull(EventId.parse(row.text("event"))))
                .collect(Collectors.toSet());
    }

    private static Subject subject(StoredEvent event) {
        return new Subject(
                event.raw().contractId(),
                event.raw().topics().stream().map(Xdr::ofBase64).toList());
    }

    /** Has these fixed entries read, unless they are known. */
    public static Query want(long watchId, List<Subject> entries) {
        return Query.each(
                "insert into known_values values (?, ?, ?, ?, null, '', null, '', true, 0) on conflict do nothing",
                entries,
                entry -> Arrays.asList(watchId, entry.id(), entry.contractId(), entry.text()));
    }

    /** Has these read again. */
    public static Query doubt(long watchId, List<Subject> entries) {
        return Query.each(
                "update known_values set due = 0 where watch = ? and id = ?",
                entries,
                entry -> Arrays.asList(watchId, entry.id()));
    }

    /** Those whose cursor has come to where some entry is due. */
    public static Set<Long> watchesWithDue(Sql sql) {
        return sql
                .read(
                        Query.of(
                                "select id from watches w where exists (select 1 from known_values where watch = w.id and due <= coalesce(w.chain_ledger, 0))"))
                .stream()
                .map(row -> row.number("id"))
                .collect(Collectors.toSet());
    }

    /** @param onlyUnread whether to leave out those that have been read before */
    public static List<Known> due(Sql sql, long watchId, long ledger, boolean onlyUnread, int limit) {
        return sql
                .read(Query.of(
                        "select * from known_values where watch = ? and due <= ?"
                                + (onlyUnread ? " and event = ''" : "") + " order by due limit ?",
                        watchId,
                        ledger,
                        limit))
                .stream()
                .map(Known::of)
                .toList();
    }

    /** By their ids. */
    public static Map<String, Known> find(Sql sql, long watchId, Collection<String> ids) {
        return sql
                .read(new Where()
                        .and("watch = ?", watchId)
                        .byKey(sql.dialect(), "select * from known_values", "id", ids))
                .stream()
                .collect(Collectors.toMap(row -> row.text("id"), Known::of));
    }

    /** After the chain has been asked. */
    public static Query seen(long watchId, Subject subject, EventId at, @Nullable Long due) {
        return Query.of(
                "update known_values set due = cast(? as bigint), event = case when event = '' and fixed then ? else event end where watch = ? and id = ?",
                due,
                at.toString(),
                watchId,
                subject.id());
    }

    /** When the chain's answer is what a change in history had given already. */
    public static Query adopt(long watchId, Subject subject, @Nullable Xdr value) {
        return Query.of(
                "update known_values set value = cast(? as text), event = past_event, past = null where watch = ? and id = ?",
                value == null ? null : value.base64(),
                watchId,
                subject.id());
    }

    public static Query forget(long watchId, Subject subject) {
        return Query.of("delete from known_values where watch = ? and id = ?", watchId, subject.id());
    }

    public static Query forgetWatch(long watchId) {
        return Query.of("delete from known_values where watch = ?", watchId);
    }
}
