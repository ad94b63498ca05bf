package io.sorobanrelay.serve.http.ops;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.firing.AlertJson;
import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.alert.incident.Silences;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.http.Reply;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Every named alert with its state, and every silence. They come from the database, so that every replica gives the same answer. */
public record AlertsApi(Supplier<Catalog> catalogs, Sql sql, Clock clock) {
    public Query read() {
        return AlertTable.all();
    }

    public Reply list(List<Map<String, Object>> found) {
        Map<List<String>, Row> rows = Row.all(found).stream()
                .collect(Collectors.toMap(row -> List.of(row.text("watch_key"), row.text("name")), row -> row));
        Silences silences = Silences.inForce(sql, clock.instant());
        Map<String, Long> ids = silences.all().isEmpty() ? Map.of() : WatchTable.ids(sql);
        Catalog catalog = catalogs.get();
        ObjectNode body = Json.object();
        ArrayNode alerts = body.putArray("alerts");
        ArrayNode silenced = body.putArray("silences");
        for (Watch watch : catalog.watches()) {
            long id = ids.getOrDefault(watch.key(), -1L);
            for (Alert alert : catalog.alerting(watch.key()).alerts()) {
                alerts.add(AlertJson.status(watch.schema(), alert, rows.get(List.of(watch.key(), alert.name())))
                        .put(
                                "silencedUntil",
                                silences.covering(id, alert.name())
                                        .map(one -> Text.iso(one.endsAt()))
                                        .orElse(null)));
            }
            silences.all().stream()
                    .filter(one -> one.watchId() == id)
                    .forEach(one -> silenced.addObject()
                            .put("contract", watch.schema().name())
                            .put("alert", one.alert().isEmpty() ? null : one.alert())
                            .put("from", Text.iso(one.beganAt()))
                            .put("until", Text.iso(one.endsAt()))
                            .put("held", one.held()));
        }
        return Reply.live(body);
    }
}
