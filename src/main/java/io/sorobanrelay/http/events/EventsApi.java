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
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Gap;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchProgress;
import io.sorobanrelay.watch.WatchState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stored events of any contract, and the list of contracts. */
public record EventsApi(Config config, Catalog catalog, UnsentReplies unsent) {
    private static final long DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 1000;
    private static final int CROWDED_PAGE_BYTES = 128 << 10;

    public Query list(Request request) {
        Where where = EventFilter.parse(request, catalog).where();
        boolean ascending = "asc".equals(request.oneOf("order", "asc", "desc"));
        int bytes = unsent.isCrowded() ? CROWDED_PAGE_BYTES : EventCursor.PAGE_BYTES;
        return EventCursor.page(where, request, ascending, limit(request), bytes);
    }

    public Reply page(List<Map<String, Object>> found) {
        EventSlice slice = EventSlice.of(Row.all(found));
        ObjectNode page = Json.object();
        ArrayNode all = page.putArray("events");
        slice.events()
                .forEach(
                        event -> all.add(EventJson.of(catalog.schema(event.raw().contractId()), event)));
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
        for (Watch contract : catalog.watches()) {
            WatchProgress row = progress.get(contract.id());
            Optional<WatchState> state = Optional.ofNullable(row).map(WatchProgress::state);
            Optional<Position> position = state.map(WatchState::position);
            ObjectNode json = contracts.addObject();
            json.put("name", contract.schema().name())
                    .put("contractId", contract.id())
                    .put("cursor", position.map(Position::cursor).orElse(null))
                    .put("ledger", position.map(Position::knownLedger).orElse(null))
                    .put("latestLedger", state.map(WatchState::chainLedger).orElse(null))
                    .put(
                            "lastEventLedger",
                            state.map(WatchState::lastEventLedger).orElse(null))
                    .put("lagLedgers", row == null ? null : row.lag())
                    .put("scanLagLedgers", state.map(WatchState::scanLag).orElse(null))
                    .put("failedEventCount", row == null ? 0 : row.failedEvents())
                    .put(
                            "updatedAt",
                            state.map(WatchState::polledAt).map(Text::iso).orElse(null));
            json.set("missing", Gap.toJson(row == null ? List.of() : row.gaps()));
            json.set("units", units(contract.schema()));
        }
        return Reply.live(body.put("explorer", RpcSettings.explorer(config).root()));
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
