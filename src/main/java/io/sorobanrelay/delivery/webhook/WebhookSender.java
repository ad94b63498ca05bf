package io.sorobanrelay.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.Batch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.net.BoundedHttp;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Posts one event to a webhook. Only a 2xx is success. */
public final class WebhookSender implements Sender {
    private static final Set<Integer> PASSING = Set.of(407, 408, 425, 429);
    private static final Set<Integer> MISCONFIGURED = Set.of(401, 403, 404, 405, 410);

    private final Map<Destination, Webhook> webhooks;
    private final BoundedHttp http;
    private final Duration deadline;
    private final Clock clock;

    public WebhookSender(Config config, Map<Destination, Webhook> webhooks, BoundedHttp http, Clock clock) {
        this.webhooks = webhooks;
        this.http = http;
        this.deadline = config.get(WebhookSettings.TIMEOUT);
        this.clock = clock;
    }

    @Override
    public boolean reaches(Destination destination) {
        return webhooks.containsKey(destination);
    }

    public void post(Batch batch) {
        Webhook webhook = requireNonNull(webhooks.get(batch.lane().destination()));
        OutboxMessage message = batch.first().message();
        long timestamp = clock.instant().getEpochSecond();
        Map<String, String> headers = Map.of(
                "webhook-id", message.messageId(),
                "webhook-timestamp", Long.toString(timestamp),
                "webhook-signature", webhook.sign(message.messageId(), timestamp, message.body()));
        try {
            // Its id lets the receiver drop a repeat.
            BoundedHttp.Reply reply = http.post(
                    webhook.url(), new BoundedHttp.Post(message.body().getBytes(UTF_8), headers, true), deadline, 0);
            if (!reply.succeeded()) {
                throw new SendException(classify(reply.status(), reply.retryAfter(clock.instant())));
            }
        } catch (BoundedHttp.NoReply e) {
            throw new SendException(SendFailure.DestinationFault.passing(String.valueOf(e.getMessage())));
        }
    }

    private static SendFailure classify(int status, Duration retryAfter) {
        boolean redirect = status / 100 == 3;
        String reason = "it answered HTTP " + status + (redirect ? ", and redirects are not followed" : "");
        if (redirect || MISCONFIGURED.contains(status)) {
            return new SendFailure.DestinationFault(reason + " (check its URL and secret)", retryAfter, true);
        }
        return status >= 500 || PASSING.contains(status) || !retryAfter.isZero()
                ? new SendFailure.DestinationFault(reason, retryAfter, false)
                : new SendFailure.MessageFault(reason);
    }
}
