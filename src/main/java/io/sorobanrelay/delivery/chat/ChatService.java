package io.sorobanrelay.delivery.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** What differs between the chat services that take messages at an incoming webhook. */
public sealed interface ChatService permits Slack, Discord {
    /** What a probe says when it learns no more. */
    String ONLY_ANSWERS = "its server answers; only a message can prove the rest";

    /** Its key in a definition. */
    String name();

    /** Of one message, in its markup. */
    int maxChars();

    /** Between two messages to one webhook. */
    Duration gap();

    /** In its markup, where no text can be a mention, a link or a style. */
    String write(Span span);

    URI postUrl(URI webhook);

    /** Of every request. */
    default Map<String, String> headers() {
        return Map.of();
    }

    /** @param plain whether its markup has been refused */
    ObjectNode body(String text, boolean silent, boolean plain);

    /** Empty if the message was taken. */
    Optional<SendFailure> failure(BoundedHttp.Reply reply, Duration retryAfter);

    /** How long the chat service asks us to wait after it has accepted a message. */
    default Duration rest(BoundedHttp.Reply reply) {
        return Duration.ZERO;
    }

    /** How long a webhook that gave this answer must get no request at all, whatever waits for it. */
    default Optional<Embargo> embargo(BoundedHttp.Reply reply) {
        return Optional.empty();
    }

    /** @param ends when, in words for the operator */
    record Embargo(Duration length, String ends) {}

    /**
     * What its answer to a GET, which posts nothing, says of the webhook.
     *
     * @throws SendException if that takes no messages
     */
    String probed(BoundedHttp.Reply reply);

    /**
     * Other servers imitate these services, and each has its own way to say yes. To try again would post the message twice, so
     * any 2xx counts, unless its body says no.
     */
    static boolean isTaken(BoundedHttp.Reply reply) {
        JsonNode body = Json.parseOrMissing(reply.body());
        return reply.succeeded()
                && !isWebPage(reply)
                && body.path("ok").asBoolean(true)
                && body.path("success").asBoolean(true);
    }

    /** No webhook answers with one, but a login page or a wrong address does. */
    private static boolean isWebPage(BoundedHttp.Reply reply) {
        return new String(reply.body(), UTF_8).matches("(?is)\\s*<(!doctype html|html).*");
    }

    /** @param words the service's own, which may be empty */
    static String reason(String service, BoundedHttp.Reply reply, String words) {
        String instead = isWebPage(reply) ? "with a web page, which no webhook does" : "but did not take the message";
        return (service + " answered " + reply.status() + " "
                        + (words.isEmpty() && reply.succeeded() ? instead : words))
                .strip();
    }

    /** For a status that the service's own words do not explain. */
    static SendFailure byStatus(int status, String reason, Duration retryAfter) {
        if (status / 100 == 2 || status >= 500 || status == 407 || status == 408 || status == 429) {
            return new SendFailure.DestinationFault(reason, retryAfter, false);
        }
        return status == 400 || status == 413
                ? new SendFailure.MessageFault(reason)
                : new SendFailure.DestinationFault(
                        reason + " (check its URL, and that the webhook still exists)", retryAfter, true);
    }
}
