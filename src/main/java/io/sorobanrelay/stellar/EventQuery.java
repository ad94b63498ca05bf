package io.sorobanrelay.stellar;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import java.util.List;

/** One getEvents request. */
public record EventQuery(List<String> contractIds, Position from, int limit) {
    /** The RPC takes five filters of five contracts. */
    public static final int MAX_CONTRACTS = 25;

    /** The RPC's default ceiling; a larger limit is an error, not a clamp. */
    public static final int MAX_LIMIT = 10_000;

    /** How many ledgers one request scans, counting the cursor's own. */
    public static final int LEDGERS_PER_SCAN = 10_000;

    private static final int CONTRACTS_PER_FILTER = 5;

    public ObjectNode toParams() {
        ObjectNode params = Json.object();
        ObjectNode pagination = Json.object().put("limit", limit);
        if (from instanceof Position.FromLedger start) {
            params.put("startLedger", start.ledger());
        } else {
            pagination.put("cursor", from.cursor());
        }
        ArrayNode filters = params.putArray("filters");
        for (int i = 0; i < contractIds.size(); i += CONTRACTS_PER_FILTER) {
            // An upgrade is a system event. With no type at all, nodes before v23 would add diagnostic ones.
            ArrayNode ids = filters.addObject().put("type", "contract,system").putArray("contractIds");
            contractIds
                    .subList(i, Math.min(i + CONTRACTS_PER_FILTER, contractIds.size()))
                    .forEach(ids::add);
        }
        return params.set("pagination", pagination);
    }
}
