package io.sorobanrelay.http.events;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.event.EventJson;
import io.sorobanrelay.event.EventSlice;
import io.sorobanrelay.http.Reply;
import io.sorobanrelay.http.Request;
import io.sorobanrelay.http.UnsentReplies;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.stellar.Explorer;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Gap;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchProgress;
import io.sorobanrelay.watch.WatchState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stored events of any contract, and the list of contracts. */
public final class EventsApi {
    private static final long DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 1000;
    private static final int CROWDED_PAGE_BYTES = 128 << 10;

    private final Catalog catalog;
    private final Explorer explorer;
    private final UnsentReplies unsent;

    public EventsApi(Config config, Catalog catalog, UnsentReplies unsent) {
        this.unsent = unsent;
        this.catalog = catalog;
        this.explorer = RpcSettings.explorer(config);
    }

    public Query list(Request request) {
        return EventCursor.page(
                EventFilter.parse(request, catalog).where(),
                request,
                "asc".equals(request.oneOf("order", "asc", "desc")),
                limit(request),
                unsent.isCrowded() ? CROWDED_PAGE_BYTES : EventCursor.PAGE_BYTES);
    }

    public Reply page(List<Map<String, Object>> found) {
        EventSlice slice = EventSlice.of(Row.all(found));
        ObjectNode page = Json.object();
        ArrayNode all = page.putArray("events");
        slice.events()
                .forEach(
                        event -> all.add(EventJson.of(catalog.withId(event.raw().contractId()), event)));
        return Reply.live(page.put("nextCursor", slice.more() ? EventCursor.after(slice.last()) : null));
    }

    private static int limit(Request request) {
        return (int)
                Math.min(MAX_LIMIT, requireNonNullElse(request.number("limit", 1, Integer.MAX_VALUE), DEFAULT_LIMIT));
    }

    public Reply contracts(List<Map<String, Object>> rows) {
        Map<String, WatchProgress> progress = WatchProgress.byId(Row.all(rows));
        ObjectNode body = Json.object();
        ArrayNode contracts = body.putArray("contracts");
        for (Watch contract : catalog.contracts()) {
            Optional<WatchProgress> row = Optional.ofNullable(progress.get(contract.id()));
            Optional<WatchState> state = row.map(WatchProgress::state);
            contracts
                    .addObject()
                    .put("name", contract.definition().name())
                    .put("contractId", contract.id())
                    .put("cursor", state.map(known -> known.position().cursor()).orElse(null))
                    .put(
                            "ledger",
                            state.map(known -> known.position().knownLedger()).orElse(null))
                    .put("latestLedger", state.map(WatchState::chainLedger).orElse(null))
                    .put(
                            "lastEventLedger",
                            state.map(WatchState::lastEventLedger).orElse(null))
                    .put("lagLedgers", row.map(WatchProgress::lag).orElse(null))
                    .put("scanLagLedgers", state.map(WatchState::scanLag).orElse(null))
                    .put(
                            "failedEventCount",
                            row.map(WatchProgress::failedEvents).orElse(0L))
                    .put(
                            "updatedAt",
                            state.map(WatchState::polledAt).map(Text::iso).orElse(null))
                    .<ObjectNode>set(
                            "missing", Gap.toJson(row.map(WatchProgress::gaps).orElse(List.of())))
                    .set("units", units(contract.definition()));
        }
        return Reply.live(body.put("explorer", explorer.root()));
    }

    /** By event and field, how to show each amount. */
    private static ObjectNode units(Schema definition) {
        ObjectNode units = Json.object();
        definition
                .events()
                .forEach((name, event) -> event.allFields().stream()
                        .filter(field -> field.type().decimals() > 0
                                || !field.type().symbol().isEmpty())
                        .forEach(field -> units.withObjectProperty(name)
                                .putObject(field.name())
                                .put("decimals", field.type().decimals())
                                .put("symbol", field.type().symbol())));
        return units;
    }
}
