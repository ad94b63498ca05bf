package io.sorobanrelay.serve.http.ops;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.outbox.DestinationStatus;
import io.sorobanrelay.delivery.outbox.OutboxSweeper;
import io.sorobanrelay.delivery.sink.SinkTable;
import io.sorobanrelay.delivery.sink.Sinks;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.serve.http.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Where messages and events go, and how each place is keeping up. Names are masked as in the log, so they hold no secret. */
public record DestinationsApi(Supplier<Catalog> catalogs, OutboxSweeper outbox, Sinks sinks) {
    public Query read() {
        return SinkTable.lags();
    }

    public Reply list(List<Map<String, Object>> lags) {
        Catalog catalog = catalogs.get();
        ObjectNode body = Json.object();
        queues(catalog, body.putArray("destinations"));
        sinks(catalog, Row.all(lags), body.putArray("sinks"));
        return Reply.live(HealthApi.withoutDatabaseText(body));
    }

    /** Those that are in use, and any other that still has mail. */
    private void queues(Catalog catalog, ArrayNode all) {
        Map<String, DestinationStatus> queues = new LinkedHashMap<>();
        Map<String, List<String>> users = new HashMap<>();
        for (Watch watch : catalog.watches()) {
            for (Destination to : catalog.alerting(watch.key()).audience()) {
                queues.put(to.key(), DestinationStatus.idle(to));
                users.computeIfAbsent(to.key(), any -> new ArrayList<>())
                        .add(watch.schema().name());
            }
        }
        outbox.status().forEach(queue -> queues.put(queue.key(), queue));
        for (DestinationStatus queue : queues.values()) {
            String error = queue.failing() == null
                    ? queue.errors().waiting()
                    : queue.failing().reason();
            ObjectNode json = all.addObject()
                    .put("name", queue.name())
                    .put("configured", queue.configured())
                    // One follower's chat that fails says nothing of the rest.
                    .put("failing", (error != null || queue.deadInARow() > 0) && !queue.isForFollowers())
                    .put("waiting", queue.waiting())
                    .put("oldestAt", queue.isForFollowers() ? null : Text.isoOrNull(queue.oldest()))
                    .put("dead", queue.dead())
                    .put("lastError", error == null ? queue.errors().dead() : error);
            users.getOrDefault(queue.key(), List.of()).forEach(json.putArray("contracts")::add);
        }
    }

    private void sinks(Catalog catalog, List<Row> lags, ArrayNode all) {
        Map<List<String>, Long> behind = lags.stream()
                .collect(Collectors.toMap(
                        row -> List.of(row.text("watch_key"), row.text("destination")), row -> row.number("behind")));
        for (Watch watch : catalog.watches()) {
            for (Destination sink : catalog.alerting(watch.key()).sinks()) {
                all.addObject()
                        .put("name", sink.toString())
                        .put("contract", watch.schema().name())
                        .put("behind", behind.get(List.of(watch.key(), sink.key())))
                        .put("lastError", sinks.trouble(watch.key(), sink).orElse(null));
            }
        }
    }
}
