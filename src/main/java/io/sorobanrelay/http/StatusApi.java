package io.sorobanrelay.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.store.ContractProgress;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How far reading has come, from the database alone, so that every replica gives the same answer. */
public final class StatusApi {
    private final Watchlist watchlist;

    public StatusApi(Watchlist watchlist) {
        this.watchlist = watchlist;
    }

    public Query read() {
        return ContractTable.progress();
    }

    public Reply ready(List<Map<String, Object>> rows) {
        Optional<ContractProgress> lead = lead(rows);
        boolean incomplete = lead.filter(ContractProgress::incomplete).isPresent();
        ObjectNode body =
                Json.object().put("status", incomplete ? "not_ready" : "ready").put("database", "up");
        body.putObject("indexer")
                .put("lagLedgers", lead.map(ContractProgress::lag).orElse(null));
        return incomplete
                ? Reply.json(503, body.put("error", "the mirror is reading its streams from the chain"))
                        .retryLater()
                : Reply.json(200, body);
    }

    public Reply notReady() {
        return databaseDown();
    }

    static Reply databaseDown() {
        return Reply.json(
                        503,
                        Json.object()
                                .put("status", "not_ready")
                                .put("database", "down")
                                .put("error", "the database is unavailable"))
                .retryLater();
    }

    public Reply status(List<Map<String, Object>> rows) {
        Optional<ContractProgress> lead = lead(rows);
        Optional<ContractProgress> polled =
                lead.filter(progress -> progress.state().polledAt() != null);
        Optional<ContractState> state = polled.map(ContractProgress::state);
        ObjectNode body = Json.object();
        body.putObject("indexer")
                .put("initialized", polled.isPresent())
                .put("lastLedger", polled.map(ContractProgress::lastLedger).orElse(0L))
                .put("cursor", state.map(known -> known.position().cursor()).orElse(null))
                .put(
                        "updatedAt",
                        state.map(ContractState::polledAt).map(Text::iso).orElse(null));
        body.putObject("chain")
                .put("latestLedger", state.map(ContractState::chainLedger).orElse(0L));
        return Reply.live(
                body.put("lagLedgers", polled.map(ContractProgress::lag).orElse(null))
                        .put("scanLagLedgers", state.map(ContractState::scanLag).orElse(null))
                        .put(
                                "failedEventCount",
                                lead.map(ContractProgress::failedEvents).orElse(0L)));
    }

    private Optional<ContractProgress> lead(List<Map<String, Object>> rows) {
        return watchlist.lead(ContractProgress.byId(Row.all(rows)));
    }
}
