package io.sorobanrelay.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.BoundedHttp;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.WebhookSettings;
import io.sorobanrelay.store.Letter;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Posts one event to a webhook. Only a 2xx is success. */
public final class WebhookChannel implements Channel {
    private static final Set<Integer> PASSING = Set.of(407, 408, 425, 429);
    private static final Set<Integer> MISCONFIGURED = Set.of(401, 403, 404, 405, 410);

    private final Map<Destination, Webhook> webhooks;
    private final BoundedHttp http;
    private final Duration deadline;
    private final Clock clock;

    public WebhookChannel(Config config, Map<Destination, Webhook> webhooks, BoundedHttp http, Clock clock) {
        this.webhooks = webhooks;
        this.http = http;
        this.deadline = config.get(WebhookSettings.TIMEOUT);
        this.clock = clock;
    }

    @Override
    public boolean reaches(Destination destination) {
        return webhooks.containsKey(destination);
    }

    public void post(Shipment shipment) {
        Webhook webhook = requireNonNull(webhooks.get(shipment.lane().destination()));
        Letter letter = shipment.first().letter();
        long timestamp = clock.instant().getEpochSecond();
        Map<String, String> headers = Map.of(
                "webhook-id", letter.messageId(),
                "webhook-timestamp", Long.toString(timestamp),
                "webhook-signature", webhook.sign(letter.messageId(), timestamp, letter.body()));
        try {
            // Its id lets the receiver drop a repeat.
            BoundedHttp.Reply reply = http.post(
                    webhook.url(), new BoundedHttp.Post(letter.body().getBytes(UTF_8), headers, true), deadline, 0);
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
