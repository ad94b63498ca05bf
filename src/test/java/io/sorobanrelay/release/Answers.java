package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Puts what a service says and sends in the form of answers.json, for the recorder and the tests alike. */
final class Answers {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Answers() {}

    /** By chat, and for the webhook by contract, since order is promised only within those. */
    static ObjectNode mail(World world, Receiver receiver) {
        ObjectNode mail = NODES.objectNode();
        world.posts.forEach(post -> mail.withArrayProperty("chat " + post.chat())
                .addObject()
                .put("text", post.request().path("text").asText())
                .put("topic", post.request().path("message_thread_id").asInt())
                .put("silent", post.request().path("disable_notification").asBoolean()));
        return mail.setAll(calls(receiver));
    }

    /** What a webhook or a sink has been sent, by contract. */
    static ObjectNode calls(Receiver receiver) {
        ObjectNode calls = NODES.objectNode();
        receiver.calls.forEach(call -> calls.withArrayProperty(
                        "webhook " + call.event().path("contract").asText())
                .addObject()
                .put("webhook-id", call.id())
                .set("body", call.event()));
        return calls;
    }

    /** A view's rows, in the order of its first two columns. */
    static JsonNode view(World world, String name) throws SQLException {
        return Json.MAPPER.valueToTree(Jdbc.rows(world, "select * from " + name + " order by 1, 2"));
    }

    /** @param place a position, and after a {@code ?} any filters */
    static Feed resume(String url, String place) throws IOException, InterruptedException {
        String position = place.replaceFirst("\\?.*", "");
        return new Feed(url + "/events/stream" + place.substring(position.length()), "Last-Event-ID", position);
    }

    /** Each event's position and id, and any gap. */
    static ArrayNode heard(Feed feed) {
        ArrayNode heard = NODES.arrayNode();
        String position = "";
        for (String line : List.copyOf(feed.lines)) {
            if (line.startsWith("id: ")) {
                position = line.substring(4);
            } else if (line.equals("event: gap")) {
                heard.add("gap");
            } else if (line.startsWith("data: ")
                    && World.json(line.substring(6)).has("id")) {
                heard.add(position + " "
                        + World.json(line.substring(6)).path("id").asText());
            }
        }
        return heard;
    }

    static ObjectNode fingerprints(World world, String query) throws SQLException {
        ObjectNode fingerprints = NODES.objectNode();
        for (Map<String, String> row : Jdbc.rows(world, query)) {
            fingerprints.put(row.get("contract_id"), row.get("decoded_with"));
        }
        return fingerprints;
    }

    static void assertSame(String what, JsonNode answer, JsonNode recorded) {
        assertThat((Object) asFarAs(recorded, answer)).as(what).isEqualTo(recorded);
    }

    /** Nobody got mail but those who did in the recording, and they got the same. */
    static void assertMail(String what, JsonNode mail, JsonNode recorded) {
        assertThat(mail.fieldNames()).toIterable().as("those who got mail").allMatch(recorded::has);
        assertSame(what, mail, recorded);
    }

    /** The answer without the keys that the recorded one lacks, since a later version may add keys. */
    private static JsonNode asFarAs(JsonNode recorded, JsonNode answer) {
        if (recorded.isObject() && answer.isObject()) {
            ObjectNode kept = NODES.objectNode();
            answer.properties().stream()
                    .filter(entry -> recorded.has(entry.getKey()))
                    .forEach(
                            entry -> kept.set(entry.getKey(), asFarAs(recorded.get(entry.getKey()), entry.getValue())));
            return kept;
        }
        if (recorded.isArray() && answer.isArray()) {
            ArrayNode kept = NODES.arrayNode();
            answer.forEach(element -> kept.add(asFarAs(recorded.path(kept.size()), element)));
            return kept;
        }
        return answer;
    }
}
