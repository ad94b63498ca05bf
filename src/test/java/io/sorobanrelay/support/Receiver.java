package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.mock.LoopbackServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;

/** A webhook receiver that has the Standard Webhooks project's own library judge each request. */
public final class Receiver implements AutoCloseable {
    public static final String KEY = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    public static final String SECRET = "whsec_" + KEY;

    /** Every genuine request, whatever it was answered. */
    public final List<Call> calls = new CopyOnWriteArrayList<>();

    /** Those of them that were also sent at the real time of day, and so passed the library's whole check. */
    public final List<Call> verified = new CopyOnWriteArrayList<>();

    public volatile ToIntFunction<Call> status = call -> 204;
    private final LoopbackServer server = new LoopbackServer(0, this::handle);

    public record Call(String id, long timestamp, String path, JsonNode event, Headers headers) {}

    private enum Verdict {
        VERIFIED,
        SIGNED_AT_ANOTHER_TIME,
        REFUSED
    }

    public String url() {
        return server.url() + "/hook";
    }

    private void handle(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String id = exchange.getRequestHeaders().getFirst("webhook-id");
        String timestamp = exchange.getRequestHeaders().getFirst("webhook-timestamp");
        Verdict verdict = exchange.getRequestMethod().equals("POST")
                ? judge(body, exchange.getRequestHeaders())
                : Verdict.REFUSED;
        if (verdict == Verdict.REFUSED) {
            LoopbackServer.reply(exchange, 401, "");
            return;
        }
        Call call = new Call(
                id,
                Long.parseLong(timestamp),
                exchange.getRequestURI().getPath(),
                World.json(body),
                exchange.getRequestHeaders());
        if (verdict == Verdict.VERIFIED) {
            verified.add(call);
        }
        calls.add(call);
        int answer = status.applyAsInt(call);
        exchange.getResponseHeaders().set("Location", "/elsewhere");
        if (answer == 429) {
            exchange.getResponseHeaders().set("Retry-After", "100");
        }
        LoopbackServer.reply(exchange, answer, "");
    }

    /** The verifier reads the machine's clock, and most tests have their own. There the library's signature is compared. */
    private static Verdict judge(String body, Headers headers) {
        try {
            Webhook official = new Webhook(SECRET);
            try {
                official.verify(body, headers);
                return Verdict.VERIFIED;
            } catch (WebhookVerificationException e) {
                String expected = official.sign(
                        headers.getFirst("webhook-id"), Long.parseLong(headers.getFirst("webhook-timestamp")), body);
                return expected.equals(headers.getFirst("webhook-signature"))
                        ? Verdict.SIGNED_AT_ANOTHER_TIME
                        : Verdict.REFUSED;
            }
        } catch (EmptyWebhookSecretException | WebhookSigningException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
