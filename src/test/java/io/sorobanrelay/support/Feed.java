package io.sorobanrelay.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A client of /events/stream, or of a table's feed. */
public final class Feed implements AutoCloseable {
    public final List<String> lines = new CopyOnWriteArrayList<>();
    private final Stream<String> body;

    /** Returns once the feed has fixed where it starts. */
    public Feed(String url, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url)).version(HttpClient.Version.HTTP_1_1);
        HttpResponse<Stream<String>> response = HttpClient.newHttpClient()
                .send(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofLines());
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream; charset=utf-8");
        body = response.body();
        Thread reader = new Thread(() -> {
            try {
                body.forEach(lines::add);
            } catch (UncheckedIOException e) {
                lines.add("broken");
            }
        });
        reader.setDaemon(true);
        reader.start();
    }

    public List<JsonNode> events() {
        return lines.stream()
                .filter(line -> line.startsWith("data: {\"id\""))
                .map(line -> World.json(line.substring(6)))
                .toList();
    }

    public String lastId() {
        return lines.stream()
                .filter(line -> line.startsWith("id: "))
                .reduce((a, b) -> b)
                .orElseThrow()
                .substring(4);
    }

    @Override
    public void close() {
        body.close();
    }

    /** Each message that has a type, as that type and its data. */
    public List<String> messages() {
        List<String> all = List.copyOf(lines);
        return IntStream.range(1, all.size())
                .filter(i -> all.get(i - 1).startsWith("event: "))
                .mapToObj(i -> all.get(i - 1).substring(7) + " " + all.get(i).substring(6))
                .toList();
    }

    /** What a client of a table's feed holds now, by the values of the key. */
    public Map<String, JsonNode> rows(String key) {
        Map<String, JsonNode> rows = new HashMap<>();
        for (String message : messages()) {
            JsonNode data = World.json(message.substring(message.indexOf(' ')));
            switch (message.substring(0, message.indexOf(' '))) {
                case "reset" -> rows.clear();
                case "row" -> rows.put(data.get(key).asText(), data);
                case "removed" -> rows.remove(data.get(key).asText());
                default -> {}
            }
        }
        return rows;
    }
}
