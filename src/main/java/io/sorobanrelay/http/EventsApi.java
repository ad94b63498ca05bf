package io.sorobanrelay.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Definition;
import io.sorobanrelay.contract.EventJson;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.stellar.Explorer;
import io.sorobanrelay.store.ContractProgress;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.EventSlice;
import io.sorobanrelay.store.Gap;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stored events of any contract, and the list of contracts. */
public final class EventsApi {
    private static final long DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 1000;
    private static final int CROWDED_PAGE_BYTES = 128 << 10;

    private final Watchlist watchlist;
    private final Explorer explorer;
    private final UnsentReplies unsent;

    public EventsApi(Config config, Watchlist watchlist, UnsentReplies unsent) {
        this.unsent = unsent;
        this.watchlist = watchlist;
        this.explorer = ChainSettings.explorer(config);
    }

    public Query list(Request request) {
        return EventCursor.page(
                EventFilter.parse(request, watchlist).where(),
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
                .forEach(event ->
                        all.add(EventJson.of(watchlist.withId(event.raw().contractId()), event)));
        return Reply.live(page.put("nextCursor", slice.more() ? EventCursor.after(slice.last()) : null));
    }

    private static int limit(Request request) {
        return (int)
                Math.min(MAX_LIMIT, requireNonNullElse(request.number("limit", 1, Integer.MAX_VALUE), DEFAULT_LIMIT));
    }

    public Reply contracts(List<Map<String, Object>> rows) {
        Map<String, ContractProgress> progress = ContractProgress.byId(Row.all(rows));
        ObjectNode body = Json.object();
        ArrayNode contracts = body.putArray("contracts");
        for (Followed contract : watchlist.contracts()) {
            Optional<ContractProgress> row = Optional.ofNullable(progress.get(contract.id()));
            Optional<ContractState> state = row.map(ContractProgress::state);
            contracts
                    .addObject()
                    .put("name", contract.definition().name())
                    .put("contractId", contract.id())
                    .put("cursor", state.map(known -> known.position().cursor()).orElse(null))
                    .put(
                            "ledger",
                            state.map(known -> known.position().knownLedger()).orElse(null))
                    .put("latestLedger", state.map(ContractState::chainLedger).orElse(null))
                    .put(
                            "lastEventLedger",
                            state.map(ContractState::lastEventLedger).orElse(null))
                    .put("lagLedgers", row.map(ContractProgress::lag).orElse(null))
                    .put("scanLagLedgers", state.map(ContractState::scanLag).orElse(null))
                    .put(
                            "failedEventCount",
                            row.map(ContractProgress::failedEvents).orElse(0L))
                    .put(
                            "updatedAt",
                            state.map(ContractState::polledAt).map(Text::iso).orElse(null))
                    .<ObjectNode>set(
                            "missing",
                            Gap.toJson(row.map(ContractProgress::gaps).orElse(List.of())))
                    .set("units", units(contract.definition()));
        }
        return Reply.live(body.put("explorer", explorer.root()));
    }

    /** By event and field, how to show each amount. */
    private static ObjectNode units(Definition definition) {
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
