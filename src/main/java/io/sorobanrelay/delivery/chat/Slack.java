package io.sorobanrelay.delivery.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Slack's incoming webhooks. */
public record Slack() implements ChatService {
    /** Slack has no escape for its marks, but takes none that follows or precedes an invisible character. */
    private static final Pattern MARK = Pattern.compile("[*~`]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

    private static final Map<Span.Style, String> MARKS =
            Map.of(Span.Style.CODE, "`", Span.Style.STRIKE, "~", Span.Style.ITALIC, "_", Span.Style.BOLD, "*");

    /** They can come with a 400, and are no fault of the message. */
    private static final Pattern WEBHOOK_AT_FAULT = Pattern.compile(
            "no_(service|service_id|team|active_hooks)|invalid_token|team_disabled|(channel|user)_not_found|channel_is_archived"
                    + "|action_prohibited|posting_to_general_channel_denied|invalid_auth|not_authed|token_revoked");

    /** They come with a 400 from Slack, but a server in the style of its Web API gives them with a 200. */
    private static final Pattern MESSAGE_AT_FAULT = Pattern.compile("invalid_payload|no_text|msg_too_long");

    @Override
    public String name() {
        return "slack";
    }

    /** Of a section block. */
    @Override
    public int maxChars() {
        return 3000;
    }

    @Override
    public Duration gap() {
        return Duration.ofSeconds(1);
    }

    @Override
    public String write(Span span) {
        return span.around(core -> {
            String text = escape(
                    span.styles().contains(Span.Style.CODE)
                            ? core.replace('`', 'ˋ')
                            : MARK.matcher(core).replaceAll("\u2060$0\u2060"));
            text = span.link() == null ? text : "<" + escape(span.link()) + "|" + text + ">";
            for (Span.Style style : span.styles()) {
                text = MARKS.get(style) + text + MARKS.get(style);
            }
            return text;
        });
    }

    /** Every mention and link begins with {@code <}. */
    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    @Override
    public URI postUrl(URI webhook) {
        return webhook;
    }

    /** Only a block can be verbatim, which keeps Slack from finding links and names. The text is for notifications. */
    @Override
    public ObjectNode body(String text, boolean silent, boolean plain) {
        ObjectNode body =
                Json.object().put("text", text).put("unfurl_links", false).put("unfurl_media", false);
        if (plain) {
            return body.put("parse", "none");
        }
        body.putArray("blocks")
                .addObject()
                .put("type", "section")
                .putObject("text")
                .put("type", "mrkdwn")
                .put("text", text)
                .put("verbatim", true);
        return body;
    }

    @Override
    public Optional<SendFailure> failure(BoundedHttp.Reply reply, Duration retryAfter) {
        String word = word(reply);
        String reason = ChatService.reason("Slack", reply, word);
        if (word.startsWith("invalid_blocks")) {
            return Optional.of(new SendFailure.MarkupRejected(reason));
        }
        if (WEBHOOK_AT_FAULT.matcher(word).matches()) {
            return Optional.of(ChatService.byStatus(404, reason, retryAfter));
        }
        if (MESSAGE_AT_FAULT.matcher(word).matches()) {
            return Optional.of(new SendFailure.MessageFault(reason));
        }
        return ChatService.isTaken(reply)
                ? Optional.empty()
                : Optional.of(ChatService.byStatus(reply.status(), reason, retryAfter));
    }

    /** The whole body, or its {@code error}. Anything longer is a proxy's page, which may quote the URL. */
    private static String word(BoundedHttp.Reply reply) {
        String word = Json.parseOrMissing(reply.body()).path("error").asText(new String(reply.body(), UTF_8).strip());
        return word.matches("[a-z_]{1,60}") ? word : "";
    }

    @Override
    public String probed(BoundedHttp.Reply reply) {
        if (WEBHOOK_AT_FAULT.matcher(word(reply)).matches()) {
            throw new SendException(failure(reply, Duration.ZERO).orElseThrow());
        }
        return ONLY_ANSWERS;
    }
}
