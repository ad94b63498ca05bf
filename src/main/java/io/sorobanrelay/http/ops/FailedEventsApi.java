package io.sorobanrelay.http.ops;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.FailedEventTable.Failed;
import io.sorobanrelay.http.HttpError;
import io.sorobanrelay.http.Reply;
import io.sorobanrelay.http.Request;
import io.sorobanrelay.http.events.EventCursor;
import io.sorobanrelay.query.Place;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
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
        List<Failed> found = FailedEventTable.after(sql, watch.id(), after == null ? "" : after.id(), PAGE + 1);
        ObjectNode page = Json.object();
        ArrayNode all = page.putArray("failures");
        found.stream()
                .limit(PAGE)
                .forEach(failed -> all.addObject()
                        .put("id", failed.event().key())
                        .put("contractId", failed.event().contractId())
                        .put("ledger", failed.event().ledger())
                        .put("closedAt", Text.isoOrNull(failed.event().closedAt()))
                        .put("reason", failed.reason())
                        .put("attempts", failed.failures()));
        RawEvent last = found.size() > PAGE ? found.get(PAGE - 1).event() : null;
        page.put("nextCursor", last == null ? null : EventCursor.write(new Place(last.ledger(), last.key())));
        return Reply.live(HealthApi.withoutDatabaseText(page));
    }
}
