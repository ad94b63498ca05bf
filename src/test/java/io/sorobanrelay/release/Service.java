package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.support.World;
import java.util.function.Consumer;
import org.awaitility.core.ThrowingRunnable;

/**
 * A running relay of any release, known only by what it says over HTTP.
 *
 * @param patience waits until an assertion holds
 */
record Service(World world, String url, Consumer<ThrowingRunnable> patience) {
    /** Sends the bot a command from a private chat. */
    static void tellBot(World world, String chat, long now, String command) {
        world.telegram.deliver(
                World.json("""
                {"message": {"message_id": 1, "date": %d, "text": "%s", "from": {"id": %s},
                 "chat": {"id": %s, "type": "private"}}}""".formatted(now, command, chat, chat)).deepCopy());
    }

    JsonNode get(String path) {
        var reply = world.request("GET", url + path);
        assertThat(reply.statusCode()).as("%s: %s", path, reply.body()).isEqualTo(200);
        return World.json(reply.body());
    }

    void until(ThrowingRunnable assertion) {
        patience.accept(assertion);
    }

    /** Waits until every definition has been read to the tip. */
    void untilCaughtUp() {
        String tip = EventId.endOf(world.chain.window().latest()).toString();
        until(() -> assertThat(get("/contracts").get("contracts"))
                .isNotEmpty()
                .allMatch(contract -> contract.path("cursor").asText().equals(tip)));
    }

    /** Waits until the chain has been read, and every destination and sink has all that was due to it. */
    void settle() {
        untilCaughtUp();
        until(() -> {
            JsonNode all = get("/destinations");
            assertThat(all.get("destinations"))
                    .allMatch(queue -> queue.get("waiting").asLong() == 0);
            assertThat(all.get("sinks")).allMatch(sink -> sink.get("behind").asLong() == 0);
        });
    }

    void untilStreamsAreMended() {
        until(() -> assertThat(get("/status").get("failedEventCount").asInt())
                .as("stream events that await their retry")
                .isZero());
    }
}
