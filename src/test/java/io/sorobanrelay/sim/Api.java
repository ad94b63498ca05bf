package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The relay's HTTP API, asked of whichever instance answers. */
record Api(Supplier<List<String>> urls) {
    static final String OPS_TOKEN = "the-operators-own-token";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** No instance is up, or none can reach its database. */
    static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unavailable(String path) {
            super("no instance answers " + path);
        }
    }

    String text(String path) {
        return text("GET", path);
    }

    String text(String method, String path) {
        for (String url : urls.get()) {
            try {
                HttpResponse<String> reply = HTTP.send(
                        HttpRequest.newBuilder(URI.create(url + path))
                                .method(method, HttpRequest.BodyPublishers.noBody())
                                .header("Authorization", "Bearer " + OPS_TOKEN)
                                .timeout(Duration.ofSeconds(8))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
                // A degraded instance answers /health with a 503 and its reasons.
                if (reply.statusCode() != 503 || path.startsWith("/health")) {
                    return reply.body();
                }
            } catch (IOException e) {
                // It was killed or frozen in mid-request, so the next one is asked.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
        throw new Unavailable(path);
    }

    JsonNode get(String path) {
        return World.json(text(path));
    }

    List<JsonNode> contracts() {
        return get("/contracts").path("contracts").valueStream().toList();
    }

    /** A missing node if no definition has that name. */
    JsonNode contract(String name) {
        return contracts().stream()
                .filter(contract -> contract.path("name").asText().equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Whether a page has been committed since the chain's tip passed this ledger. */
    boolean hasSeenATipAfter(long ledger) {
        return get("/status").at("/chain/latestLedger").asLong() > ledger;
    }

    boolean sinksHaveEverything() {
        return get("/destinations")
                .path("sinks")
                .valueStream()
                .allMatch(sink -> sink.path("behind").asLong(1) == 0);
    }

    /** All that the filter selects, oldest first. */
    List<JsonNode> events(String filter) {
        return all("/events?order=asc&limit=1000&" + filter, "events");
    }

    List<String> eventIds(String filter) {
        return events(filter).stream().map(event -> event.path("id").asText()).toList();
    }

    /** One integer column of a table, by its key. */
    Map<String, Long> column(String contract, String table, String key, String column) {
        Map<String, Long> values = new TreeMap<>();
        all("/tables/" + contract + "/" + table + "?limit=1000", "rows")
                .forEach(row ->
                        values.merge(row.path(key).asText(), row.path(column).asLong(), Long::sum));
        return values;
    }

    List<JsonNode> all(String path, String key) {
        List<JsonNode> all = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = get(path + (cursor.isEmpty() ? "" : "&cursor=" + cursor));
            page.path(key).forEach(all::add);
            cursor = page.path("nextCursor").asText("");
        } while (!cursor.isEmpty());
        return all;
    }
}
