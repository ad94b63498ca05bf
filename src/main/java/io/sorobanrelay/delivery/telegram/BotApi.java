package io.sorobanrelay.delivery.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/** Calls the Bot API: in UTF-8, under a deadline, from any number of threads. The token is in no error. */
public record BotApi(Config config, BoundedHttp http, Clock clock) {
    private static final String TELEGRAM = "https://api.telegram.org";
    private static final int MAX_REPLY_BYTES = 4 << 20;

    /** A timeout of 0 asks for none, but a send that never ends would hold its chat for good. */
    private static final Duration LONGEST_DEADLINE = Duration.ofMinutes(10);

    /**
     * The call's {@code result}.
     *
     * @throws SendException unless Telegram said {@code ok}
     */
    public JsonNode call(String method, Object parameters) {
        return call(method, parameters, Duration.ZERO);
    }

    JsonNode call(String method, Object parameters, Duration longPoll) {
        Duration timeout = config.get(TelegramSettings.SEND_TIMEOUT);
        String root = config.find(TelegramSettings.API_ROOT).map(URI::toString).orElse(TELEGRAM);
        URI url =
                URI.create(root.replaceAll("/+$", "") + "/bot" + config.get(TelegramSettings.BOT_TOKEN) + "/" + method);
        BoundedHttp.Post post = new BoundedHttp.Post(Json.bytes(parameters), Map.of(), !method.equals("sendMessage"));
        try {
            Duration deadline = timeout.isZero() ? LONGEST_DEADLINE : timeout;
            BoundedHttp.Reply reply = http.post(url, post, deadline.plus(longPoll), MAX_REPLY_BYTES);
            JsonNode body = Json.parseOrMissing(reply.body());
            if (reply.succeeded() && body.path("ok").asBoolean()) {
                return body.path("result");
            }
            throw new SendException(TelegramErrors.classify(reply.status(), body, reply.retryAfter(clock.instant())));
        } catch (BoundedHttp.NoReply e) {
            throw new SendException(SendFailure.DestinationFault.passing("Telegram: " + e.getMessage()));
        }
    }
}
