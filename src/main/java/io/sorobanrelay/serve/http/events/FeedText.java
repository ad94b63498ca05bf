package io.sorobanrelay.serve.http.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.common.Json;

/** What the feed sends, as Server-Sent Events. */
final class FeedText {
    private FeedText() {}

    static byte[] event(Catalog catalog, FeedIds ids, EventSearch.Found found) {
        return ("id: " + ids.write(found.event().seq()) + "\ndata: " + found.toJson(catalog) + "\n\n").getBytes(UTF_8);
    }

    /** A comment with an id but no data: it raises no event, yet lets a client that has had none resume from here. */
    static String mark(String comment, Subscriber client) {
        return ": " + comment + "\nid: " + client.lastId() + "\n\n";
    }

    static String message(String type, JsonNode data) {
        return "event: " + type + "\ndata: " + data + "\n\n";
    }

    static String gap(String reason) {
        return message("gap", Json.object().put("error", "history_gone").put("reason", reason));
    }
}
