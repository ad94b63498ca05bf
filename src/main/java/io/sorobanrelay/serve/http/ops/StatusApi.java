package io.sorobanrelay.serve.http.ops;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** How far reading has come, from the database alone, so that every replica gives the same answer. */
public record StatusApi(Access access, Projection projection, Sql database) {
    public Query read() {
        return WatchTable.progress();
    }

    public Reply ready(@Body List<Map<String, Object>> rows, @ExchangeProperty("request") Request request) {
        Optional<WatchProgress> lead = lead(rows, request);
        Optional<String> problem = projection.whyNotReady(database);
        ObjectNode body = Json.object()
                .put("status", problem.isPresent() ? "not_ready" : "ready")
                .put("database", "up");
        body.putObject("indexer").put("lagLedgers", lead.map(WatchProgress::lag).orElse(null));
        return problem.map(why -> Reply.json(503, body.put("error", why)).retryLater())
                .orElseGet(() -> Reply.json(200, body));
    }

    public Reply notReady() {
        return Reply.databaseDown();
    }

    public Reply status(@Body List<Map<String, Object>> rows, @ExchangeProperty("request") Request request) {
        Optional<WatchProgress> lead = lead(rows, request);
        Optional<WatchProgress> polled =
                lead.filter(progress -> progress.state().polledAt() != null);
        Optional<WatchState> state = polled.map(WatchProgress::state);
        ObjectNode body = Json.object();
        body.putObject("indexer")
                .put("initialized", polled.isPresent())
                .put("lastLedger", polled.map(WatchProgress::lastLedger).orElse(0L))
                .put("cursor", state.map(known -> known.position().cursor()).orElse(null))
                .put("updatedAt", state.map(WatchState::polledAt).map(Text::iso).orElse(null));
        body.putObject("chain")
                .put("latestLedger", state.map(WatchState::chainLedger).orElse(0L));
        return Reply.live(body.put("lagLedgers", polled.map(WatchProgress::lag).orElse(null))
                .put("scanLagLedgers", state.map(WatchState::scanLag).orElse(null))
                .put("failedEventCount", lead.map(WatchProgress::failedEvents).orElse(0L)));
    }

    private Optional<WatchProgress> lead(List<Map<String, Object>> rows, Request request) {
        return WatchProgress.lead(access.viewer(request).catalog(), WatchProgress.byKey(Row.all(rows)));
    }
}
