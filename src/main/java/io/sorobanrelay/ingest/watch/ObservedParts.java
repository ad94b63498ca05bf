package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** From which ledger each entry of a definition's {@code storage} and {@code calls} has been read, and its wallets' fees. An edit can add one at any time. */
public final class ObservedParts {
    private ObservedParts() {}

    private static String part(EventSchema event) {
        return DigestUtils.sha256Hex(event.match().toString());
    }

    private static Stream<EventSchema> tracked(Schema schema) {
        return schema.events().values().stream()
                .filter(event -> event.observation() == null
                        ? schema.wallets() != null && event.name().equals(Selection.FEE)
                        : event.observation().kind() != Observed.READING);
    }

    /**
     * Notes the new ones, and with a {@code startLedger} has the ledgers that they lack read again. One that is back within a day has its absence read as late news.
     * Call it once the watch's start is settled.
     */
    public static void settle(Locked sql, Catalog catalog, Watch watch, long id, Instant now) {
        StoredWatch row = WatchTable.get(sql, id);
        Map<String, Row> known = all(sql, id);
        Set<String> parts = tracked(watch.schema()).map(ObservedParts::part).collect(Collectors.toSet());
        if (known.isEmpty() && parts.isEmpty()) {
            return;
        }
        long next = new Position.After(row.readThrough()).firstUnread();
        boolean isNew = row.digests().listed() == null
                && Readers.serving(sql, id, Reader.Kind.ADOPTION).isEmpty();
        Long start = startLedger(catalog, watch);
        long wanted = start == null
                ? Long.MAX_VALUE
                : Math.max(
                        start,
                        sql.one(Query.of("select wanted_from from watches where id = ?", id))
                                .number("wanted_from"));
        Ranges history = Ranges.NONE;
        Ranges late = Ranges.NONE;
        for (String part : parts) {
            Row before = known.get(part);
            long from = before != null ? before.number("from_ledger") : isNew ? 0 : next;
            if (before != null && before.numberOrNull("left_after") != null) {
                Ranges absence = Ranges.of(before.number("left_after") + 1, next - 1);
                if (SetAside.isRecent(before.instant("left_at"), now)) {
                    late = late.plus(absence);
                } else if (start != null) {
                    history = history.plus(absence);
                } else {
                    from = next;
                }
            }
            history = from > wanted ? history.plus(Ranges.of(wanted, from - 1)) : history;
            sql.write(Query.of(
                    "insert into observed_parts values (?, ?, ?, null, null) on conflict (watch, part) do update set from_ledger = excluded.from_ledger, left_after = null, left_at = null",
                    id,
                    part,
                    Math.min(from, wanted)));
        }
        MissingTable.add(sql, Need.history(id, row.everyone(), history));
        MissingTable.add(sql, Need.of(id, Need.Purpose.LATE, row.everyone(), late));
        // What is missing now may be read without it.
        long readThrough = MissingTable.wanted(sql).stream()
                        .filter(need -> need.watchId() == id && need.purpose() == Need.Purpose.LATE)
                        .mapToLong(need -> need.ledgers().first())
                        .reduce(next, Math::min)
                - 1;
        long wholeFrom = MissingTable.wanted(sql).stream()
                .filter(need -> need.watchId() == id && need.purpose() == Need.Purpose.HISTORY)
                .mapToLong(need -> need.ledgers().last() + 1)
                .reduce(0, Math::max);
        sql.write(Query.each(
                "update observed_parts set left_after = ?, left_at = ?, from_ledger = ? where watch = ? and part = ? and left_at is null",
                known.values().stream()
                        .filter(part -> !parts.contains(part.text("part")))
                        .toList(),
                part -> Arrays.asList(
                        readThrough, now, Math.max(wholeFrom, part.number("from_ledger")), id, part.text("part"))));
    }

    /** Discovered contracts have the history that their factory has. */
    private static @Nullable Long startLedger(Catalog catalog, Watch watch) {
        return watch.startLedger() != null
                ? watch.startLedger()
                : catalog.factory(watch)
                        .map(factory -> startLedger(catalog, factory))
                        .orElse(null);
    }

    /** From which all of these events are known, as far as edits go. */
    public static long firstLedger(Sql sql, long watchId, Schema schema, Set<String> events) {
        List<String> parts = tracked(schema)
                .filter(event -> events.contains(event.name()))
                .map(ObservedParts::part)
                .toList();
        Map<String, Row> known = parts.isEmpty() ? Map.of() : all(sql, watchId);
        return parts.stream()
                .flatMap(part -> Stream.ofNullable(known.get(part)))
                .mapToLong(part -> part.number("from_ledger"))
                .max()
                .orElse(0);
    }

    private static Map<String, Row> all(Sql sql, long watchId) {
        return sql.read(Query.of("select * from observed_parts where watch = ?", watchId)).stream()
                .collect(Collectors.toMap(row -> row.text("part"), row -> row));
    }
}
