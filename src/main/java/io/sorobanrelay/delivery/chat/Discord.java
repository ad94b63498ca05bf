package io.sorobanrelay.delivery.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.net.BoundedHttp;
import io.sorobanrelay.platform.ops.Redactor;
import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttp;

/** Discord's incoming webhooks. */
public record Discord() implements ChatService {
    private static final int SUPPRESS_EMBEDS = 1 << 2;
    private static final int SUPPRESS_NOTIFICATIONS = 1 << 12;

    /** Discord may block any other form. It asks for the client library's address and version, and allows more after them. */
    private static final String USER_AGENT = "DiscordBot (https://square.github.io/okhttp/, " + OkHttp.VERSION
            + ") soroban-relay/" + Resources.version();

    /** A forum needs a thread, and the thread is unknown, archived or locked: they come with a 400 for every message. */
    private static final Set<Integer> WEBHOOK_AT_FAULT = Set.of(220_001, 10_003, 50_083, 160_005);

    /** An address that is still whole is the template's own, since those from the chain have been broken already. */
    private static final Pattern MARK =
            Pattern.compile("(https?://[\\w\\-.~:/?#&=+%]+)|[\\\\*_~`|<>\\[\\]]|^[#-]|(?<=^\\d{1,9})\\.(?= )");

    private static final Map<Span.Style, String> MARKS =
            Map.of(Span.Style.CODE, "`", Span.Style.STRIKE, "~~", Span.Style.ITALIC, "*", Span.Style.BOLD, "**");

    @Override
    public String name() {
        return "discord";
    }

    @Override
    public int maxChars() {
        return 2000;
    }

    /** A channel takes about 30 a minute from webhooks. */
    @Override
    public Duration gap() {
        return Duration.ofSeconds(2);
    }

    @Override
    public String write(Span span) {
        return span.around(core -> {
            String text = span.styles().contains(Span.Style.CODE)
                    ? core.replace('`', 'ˋ')
                    : MARK.matcher(core)
                            .replaceAll(mark ->
                                    Matcher.quoteReplacement((mark.group(1) == null ? "\\" : "") + mark.group()));
            for (Span.Style style : span.styles()) {
                text = MARKS.get(style) + text + MARKS.get(style);
            }
            return span.link() == null ? text : "[" + text + "](<" + span.link() + ">)";
        });
    }

    /** Without {@code wait}, a message that is not saved is answered as if it were. */
    @Override
    public URI postUrl(URI webhook) {
        return HttpUrl.get(webhook.toString())
                .newBuilder()
                .setQueryParameter("wait", "true")
                .build()
                .uri();
    }

    @Override
    public Map<String, String> headers() {
        return Map.of("User-Agent", USER_AGENT);
    }

    @Override
    public ObjectNode body(String text, boolean silent, boolean plain) {
        ObjectNode body = Json.object()
                .put("content", text)
                .put("flags", SUPPRESS_EMBEDS | (silent ? SUPPRESS_NOTIFICATIONS : 0));
        body.putObject("allowed_mentions").putArray("parse");
        return body;
    }

    @Override
    public Optional<SendFailure> failure(BoundedHttp.Reply reply, Duration retryAfter) {
        JsonNode body = Json.parseOrMissing(reply.body());
        if (ChatService.isTaken(reply)) {
            return Optional.empty();
        }
        String words = Redactor.withoutAddresses(body.path("message").asText(""));
        Duration asked = seconds(body.path("retry_after").asText(""));
        return Optional.of(ChatService.byStatus(
                WEBHOOK_AT_FAULT.contains(body.path("code").asInt()) ? 404 : reply.status(),
                ChatService.reason("Discord", reply, words),
                asked.isZero() ? retryAfter : asked));
    }

    @Override
    public Duration rest(BoundedHttp.Reply reply) {
        return reply.header("X-RateLimit-Remaining").equals("0")
                ? seconds(reply.header("X-RateLimit-Reset-After"))
                : Duration.ZERO;
    }

    /**
     * Discord bans an IP address that keeps drawing 401, 403, 404 or 429. A 429 says how long to wait. A deleted webhook or a
     * changed token never comes back, but a permission can.
     */
    @Override
    public Optional<Embargo> embargo(BoundedHttp.Reply reply) {
        return switch (reply.status()) {
            case 401, 404 ->
                Optional.of(
                        new Embargo(ChronoUnit.CENTURIES.getDuration(), "until its URL changes or the relay restarts"));
            case 403 -> Optional.of(new Embargo(Duration.ofHours(1), "for an hour"));
            default -> Optional.empty();
        };
    }

    private static Duration seconds(String text) {
        return text.matches("\\d{1,9}(\\.\\d+)?")
                ? BoundedHttp.boundedWait(Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000)))
                : Duration.ZERO;
    }

    @Override
    public String probed(BoundedHttp.Reply reply) {
        failure(reply, Duration.ZERO).ifPresent(failure -> {
            throw new SendException(failure);
        });
        JsonNode webhook = Json.parseOrMissing(reply.body());
        return webhook.has("id")
                ? "the webhook " + Text.brief(webhook.path("name").asText(""), 80) + " exists"
                : ONLY_ANSWERS;
    }
}
