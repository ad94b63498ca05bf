package io.sorobanrelay.serve.http.events;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.firing.AlertJson;
import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.serve.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Every named alert with its state, from the database, so that every replica gives the same answer. */
public record AlertsApi(Supplier<Catalog> catalogs) {
    public Query read() {
        return AlertTable.all();
    }

    public Reply list(List<Map<String, Object>> found) {
        Map<List<String>, Row> rows = Row.all(found).stream()
                .collect(Collectors.toMap(row -> List.of(row.text("watch_key"), row.text("name")), row -> row));
        Catalog catalog = catalogs.get();
        ObjectNode body = Json.object();
        ArrayNode all = body.putArray("alerts");
        for (Watch watch : catalog.watches()) {
            catalog.alerting(watch.key())
                    .alerts()
                    .forEach(alert -> all.add(
                            AlertJson.status(watch.schema(), alert, rows.get(List.of(watch.key(), alert.name())))));
        }
        return Reply.live(body);
    }
}
