package io.sorobanrelay.chain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import java.util.List;

/** What one getEvents request selects: some contracts' events, those with some topics on any contract, or with neither, all. */
public record Filters(List<String> contractIds, List<List<String>> patterns) {
    /** The RPC takes five filters, each of five ids or five patterns. */
    public static final int MAX = 25;

    public static final Filters EVERYTHING = new Filters(List.of(), List.of());

    private static final int PER_FILTER = 5;

    public ArrayNode toJson() {
        ArrayNode filters = Json.array();
        int count = contractIds.size() + patterns.size();
        for (int from = 0; from < Math.max(1, count); from += PER_FILTER) {
            // An upgrade is a system event. With no type at all, nodes before v23 would add diagnostic ones.
            ObjectNode filter = filters.addObject().put("type", "contract,system");
            for (int i = from; i < Math.min(from + PER_FILTER, count); i++) {
                if (contractIds.isEmpty()) {
                    patterns.get(i).forEach(filter.withArrayProperty("topics").addArray()::add);
                } else {
                    filter.withArrayProperty("contractIds").add(contractIds.get(i));
                }
            }
        }
        return filters;
    }
}
