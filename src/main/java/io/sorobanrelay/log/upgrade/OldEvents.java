package io.sorobanrelay.log.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Progress;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the events of schema 7 into the log, each under the seq that it had. There a contract's own watch had every row of
 * {@code events} with its id, whoever had stored it, and a group had its rows of {@code watch_events}.
 */
final class OldEvents {
    private static final int ROWS_AT_ONCE = 5000;
    private static final int BYTES_AT_ONCE = 4 << 20;

    private static final String SAME_EVENT =
            "t.ledger = e.ledger and t.event_id = e.event_id and t.contract_id = e.contract_id";
    private static final String RAW =
            "e.contract_id, e.event_id, e.ledger, e.closed_at, e.tx_hash, e.in_successful_call, e.topics_xdr, e.value_xdr";

    private enum Source {
        EVENTS(
                "events e",
                "e",
                "e.name, e.subject, (select min(watch) from watch_events t where " + SAME_EVENT + ") as taker"),
        GROUPS("watch_events t cross join events e", "t", "t.name, t.subject, t.watch, t.fields_json"),
        RETIRED("retired_events e", "e", "e.name, e.subject, e.watch, e.retired_at");

        final String from;
        final String seq;
        final String columns;

        Source(String from, String alias, String columns) {
            this.from = from + (alias.equals("t") ? " where " + SAME_EVENT + " and " : " where ");
            this.seq = alias + ".seq";
            this.columns = columns;
        }
    }

    private final Progress progress;
    private long carried;
    private long total = -1;

    /** What one transaction has read of the watches. */
    private static final class Owners {
        final Locked sql;
        final Map<String, StoredWatch> byKey;
        final Map<Long, Ranges> missing = new HashMap<>();
        final Map<String, Long> retired = new HashMap<>();

        Owners(Locked sql) {
            this.sql = sql;
            this.byKey = new HashMap<>(WatchTable.all(sql));
        }

        OptionalLong of(Source source, Row row, RawEvent raw) {
            return switch (source) {
                case EVENTS -> own(raw, row.textOrNull("taker"));
                case GROUPS -> OptionalLong.of(watch(row.text("watch"), raw).id());
                case RETIRED ->
                    OptionalLong.of(retired.computeIfAbsent(
                            row.number("retired_at") + " " + raw.contractId() + row.textOrNull("watch"),
                            any -> retired(row, raw)));
            };
        }

        /** @param taker the first group that has the event; one of contracts comes before one of wallets */
        private OptionalLong own(RawEvent raw, @Nullable String taker) {
            StoredWatch own = taker == null ? watch(raw.contractId(), raw) : byKey.get(raw.contractId());
            if (own == null || taker == null) {
                return own == null ? OptionalLong.empty() : OptionalLong.of(own.id());
            }
            boolean isPassed = own.state().position().covers(raw);
            boolean isCounted = raw.ledger() >= requireNonNullElse(own.firstLedger(), 0L);
            boolean isRead = isPassed
                    && isCounted
                    && !missing.computeIfAbsent(own.id(), id -> Need.ledgers(MissingTable.of(sql, id)))
                            .contains(raw.ledger());
            if (isRead || (!Scope.isOfWallets(taker) && (isPassed || own.isFollowed()))) {
                return OptionalLong.of(own.id());
            }
            if (!isCounted || !own.isFollowed()) {
                return OptionalLong.empty();
            }
            // The watch's tables have counted this payment, and will again when the watch reads its ledger. Giving it
            // to the watch would
            // show a stranger which wallets are listed, so the tables are built again instead, unless retention has
            // made that impossible.
            if (PrunedEvents.lastLedger(sql, own.id(), Set.of(), 0) > 0) {
                return OptionalLong.of(own.id());
            }
            sql.write(Readers.outdate(own.id(), Reader.Kind.TABLE));
            return OptionalLong.empty();
        }

        /** An event whose watch has no row any more gets one that is not followed. */
        private StoredWatch watch(String key, RawEvent raw) {
            return byKey.computeIfAbsent(
                    key, any -> WatchTable.get(sql, WatchTable.putUnfollowed(sql, key, raw.ledger())));
        }

        private long retired(Row row, RawEvent raw) {
            Instant at = row.instant("retired_at");
            Query find = Query.of(
                    "select id from watches where retired_at = ? order by watch_key = ? || '#' || id desc, watch_key = ? || '#' || id desc, id limit 1",
                    at,
                    raw.contractId(),
                    requireNonNullElse(row.textOrNull("watch"), ""));
            if (!sql.exists(find)) {
                sql.write(WatchTable.retire(WatchTable.putUnfollowed(sql, raw.contractId() + "#", raw.ledger()), at));
            }
            return sql.one(find).number("id");
        }
    }

    OldEvents(Progress progress) {
        this.progress = progress;
    }

    /** Says whether there were any left. */
    boolean carrySome(Locked sql) {
        for (Source source : Source.values()) {
            long after =
                    LogUpgrade.position(sql, source.name()).map(Long::parseLong).orElse(0L);
            long through = lastThatFits(sql, source, after);
            if (through > after) {
                carry(sql, source, after, through);
                LogUpgrade.advance(sql, source.name(), Long.toString(through));
                return true;
            }
        }
        progress.clear();
        return false;
    }

    private static long lastThatFits(Sql sql, Source source, long after) {
        long through = after;
        long bytes = 0;
        for (Row row : sql.read(Query.of(
                "select %1$s as seq, octet_length(topics_xdr) + octet_length(value_xdr) as bytes from %2$s%1$s > ? order by %1$s limit ?"
                        .formatted(source.seq, source.from),
                after,
                ROWS_AT_ONCE))) {
            through = bytes < BYTES_AT_ONCE ? row.number("seq") : through;
            bytes += row.number("bytes");
        }
        return through;
    }

    private void carry(Locked sql, Source source, long after, long through) {
        List<Row> rows = sql.read(Query.of(
                "select %1$s as seq, %2$s, %3$s from %4$s%1$s > ? and %1$s <= ? order by %1$s"
                        .formatted(source.seq, RAW, source.columns, source.from),
                after,
                through));
        Owners owners = new Owners(sql);
        List<StoredEvent> events = new ArrayList<>();
        for (Row row : rows) {
            RawEvent raw = raw(row);
            owners.of(source, row, raw)
                    .ifPresent(watchId -> events.add(new StoredEvent(
                            watchId,
                            row.number("seq"),
                            raw,
                            row.textOrNull("name"),
                            StoredEvent.subjectOf(row.textOrNull("subject")),
                            direction(row))));
        }
        Set<String> contracts =
                events.stream().map(event -> event.raw().contractId()).collect(Collectors.toSet());
        sql.write(EventLog.columns(new BulkWrite<>("new_events"), AddressTable.ids(sql, contracts))
                .column("retired", "boolean", event -> source == Source.RETIRED)
                .fresh(sql.dialect(), events));
        if (total < 0) {
            total = Stream.of(Source.values()).mapToLong(its -> left(sql, its)).sum();
        }
        carried += rows.size();
        progress.update(carried, (double) carried / (double) Math.max(carried, total));
    }

    private static long left(Sql sql, Source source) {
        return sql.one(Query.of(
                        "select count(*) as n from " + source.from.substring(0, source.from.indexOf(' '))
                                + " where seq > ?",
                        LogUpgrade.position(sql, source.name())
                                .map(Long::parseLong)
                                .orElse(0L)))
                .number("n");
    }

    private static String direction(Row row) {
        String fields = row.textOrNull("fields_json");
        return fields == null || !Scope.isOfWallets(row.text("watch"))
                ? ""
                : Json.parseOrMissing(fields.getBytes(UTF_8))
                        .path(FieldType.DIRECTION)
                        .asText("");
    }

    private static RawEvent raw(Row row) {
        String topics = row.text("topics_xdr");
        return new RawEvent(
                row.text("contract_id"),
                row.text("event_id"),
                EventId.parse(row.text("event_id")),
                row.number("ledger"),
                row.instantOrNull("closed_at"),
                row.text("tx_hash"),
                row.flag("in_successful_call"),
                topics.isEmpty() ? List.of() : List.of(topics.split(",", -1)),
                row.text("value_xdr"));
    }
}
