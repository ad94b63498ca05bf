package io.sorobanrelay.alert.firing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored state of one alert on rows.
 *
 * @param changes how many times a row has come to meet its conditions, or stopped
 * @param waiting what it waits for; null while it runs
 * @param clock when it last began to run or fired; 0 if it never has
 */
public record FiredRows(
        Alert alert,
        long id,
        long changes,
        long clock,
        @Nullable String waiting) {
    /** Those of the alerts that the leader has put in force. */
    public static List<FiredRows> of(Sql sql, long watchId, List<Alert> alerts) {
        Map<String, Row> rows = AlertTable.rows(sql, watchId);
        return alerts.stream()
                .flatMap(alert -> Stream.ofNullable(rows.get(alert.name()))
                        .filter(row -> row.text("fingerprint").equals(alert.fingerprint()))
                        .map(row -> new FiredRows(
                                alert,
                                row.number("id"),
                                row.number("heard"),
                                row.number("clock"),
                                row.textOrNull("waiting"))))
                .toList();
    }

    public Trigger.Rows trigger() {
        return (Trigger.Rows) alert.trigger();
    }

    /** By key, each of these rows that the alert has fired for, with the cells that it had then. */
    public Map<String, JsonNode> among(Sql sql, Collection<String> keys) {
        return sql
                .read(new Where()
                        .and("alert = ?", id)
                        .byKey(sql.dialect(), "select * from alert_rows", "row_key", keys))
                .stream()
                .collect(Collectors.toMap(
                        row -> row.text("row_key"),
                        row -> Json.parseOrMissing(row.text("cells").getBytes(UTF_8))));
    }

    /** The next keys that it has fired for. */
    public List<String> after(Sql sql, @Nullable String key, int limit) {
        return sql
                .read(new Where()
                        .and("alert = ?", id)
                        .ifGiven("row_key > ?", key)
                        .query("select row_key from alert_rows", "order by row_key limit ?", limit))
                .stream()
                .map(row -> row.text("row_key"))
                .toList();
    }

    /** @param reason null once it runs */
    public Query waitFor(@Nullable String reason, Instant now) {
        return Query.of(
                "update alert_states set waiting = cast(? as text), clock = ? where id = ?",
                reason,
                reason == null ? now.toEpochMilli() : clock,
                id);
    }

    /** @param begun by key, the rows that it fires for now */
    public void record(Locked sql, Map<String, JsonNode> begun, Collection<String> ended, long ledger, Instant now) {
        sql.write(new BulkWrite<Map.Entry<String, JsonNode>>("alert_rows")
                .column("alert", "bigint", row -> id)
                .column("row_key", "text", Map.Entry::getKey)
                .column("cells", "text", row -> row.getValue().toString())
                .fresh(sql.dialect(), List.copyOf(begun.entrySet())));
        sql.write(Query.each(
                "delete from alert_rows where alert = ? and row_key = ?", ended, key -> Arrays.asList(id, key)));
        sql.write(Query.of(
                "update alert_states set heard = heard + ?, clock = ? where id = ?",
                begun.size() + ended.size(),
                now,
                id));
        if (!begun.isEmpty()) {
            sql.write(Query.of(
                    "update alert_states set fired = fired + ?, fired_at = ?, fired_ledger = ? where id = ?",
                    begun.size(),
                    now,
                    ledger,
                    id));
        }
    }
}
