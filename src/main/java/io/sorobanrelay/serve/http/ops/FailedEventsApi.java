package io.sorobanrelay.serve.http.ops;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.FailedEventTable.Failed;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.events.EventCursor;
import java.util.List;
import java.util.function.Supplier;

/** One definition's events that could not be decoded or applied, each with its reason. */
public record FailedEventsApi(Supplier<Catalog> catalogs, Sql sql) {
    private static final int PAGE = 50;

    public Reply page(Request request) {
        Watch watch = catalogs.get()
                .find(requireNonNullElse(request.text("contract"), ""))
                .orElseThrow(() -> HttpError.invalid("contract must be a name from /contracts"));
        Place after = EventCursor.read(request);
        List<Failed> found = WatchTable.find(sql, watch.key())
                .map(row -> FailedEventTable.after(sql, row.id(), after, PAGE + 1))
                .orElse(List.of());
        ObjectNode page = Json.object();
        ArrayNode all = page.putArray("failures");
        found.stream()
                .limit(PAGE)
                .forEach(failed -> all.addObject()
                        .put("id", failed.event().raw().key())
                        .put("contractId", failed.event().raw().contractId())
                        .put("ledger", failed.event().raw().ledger())
                        .put("closedAt", Text.isoOrNull(failed.event().raw().closedAt()))
                        .put("reason", failed.failure().reason())
                        .put("attempts", failed.failure().count()));
        page.put(
                "nextCursor",
                found.size() > PAGE
                        ? EventCursor.write(found.get(PAGE - 1).event().place())
                        : null);
        return Reply.live(HealthApi.withoutDatabaseText(page));
    }
}
