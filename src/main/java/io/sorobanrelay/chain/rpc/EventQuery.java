package io.sorobanrelay.chain.rpc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Filters;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.platform.common.Json;
import org.jspecify.annotations.Nullable;

/**
 * One getEvents request.
 *
 * @param throughLedger the last that is wanted. The RPC takes an end only beside a start ledger, so it is not sent with a cursor
 */
public record EventQuery(
        Filters filters, Position from, @Nullable Long throughLedger, int limit) {
    /** The RPC's default ceiling; a larger limit is an error, not a clamp. */
    public static final int MAX_LIMIT = 10_000;

    /** How many ledgers one request scans, counting the cursor's own. */
    public static final int LEDGERS_PER_SCAN = 10_000;

    public ObjectNode toParams() {
        ObjectNode params = Json.object();
        ObjectNode pagination = Json.object().put("limit", limit);
        if (from instanceof Position.FromLedger start) {
            params.put("startLedger", start.ledger());
            if (throughLedger != null) {
                params.put("endLedger", throughLedger + 1);
            }
        } else {
            pagination.put("cursor", from.cursor());
        }
        params.set("filters", filters.toJson());
        return params.set("pagination", pagination);
    }
}
