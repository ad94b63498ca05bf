package io.sorobanrelay.delivery.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.SendFailure.DestinationFault;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.time.Duration;
import java.util.regex.Pattern;

/** Sorts the Bot API's refusals. A 400 can condemn the message or the chat, or carry the chat's new id. */
final class TelegramErrors {
    private static final Pattern CHAT_AT_FAULT = Pattern.compile(
            "(?i)chat not found|chat_id is empty|message thread not found|not enough rights|need administrator rights"
                    + "|have no write access|have no rights|TOPIC_CLOSED|TOPIC_DELETED|CHAT_WRITE_FORBIDDEN|CHAT_RESTRICTED"
                    + "|CHAT_ADMIN_REQUIRED|CHANNEL_PRIVATE|PEER_ID_INVALID|chat was upgraded|chat was deactivated");
    private static final Pattern MARKUP_AT_FAULT =
            Pattern.compile("(?i)entities|entity|reply.markup|inline keyboard|BUTTON_|WEBPAGE_");

    private TelegramErrors() {}

    /** @param body may be missing: a proxy can answer with a web page */
    static SendFailure classify(int httpStatus, JsonNode body, Duration retryAfterHeader) {
        int status = httpStatus / 100 == 2 ? body.path("error_code").asInt(httpStatus) : httpStatus;
        String description = body.path("description").asText("");
        String reason = ("Telegram answered " + status + " " + description).strip();
        JsonNode parameters = body.path("parameters");
        if (parameters.path("migrate_to_chat_id").isIntegralNumber()) {
            return new SendFailure.Moved(
                    reason, parameters.path("migrate_to_chat_id").asText());
        }
        // After logOut, as when a bot has moved to a Bot API server of its own.
        if (status == 401 || status == 404 || description.equalsIgnoreCase("Logged out")) {
            return new DestinationFault(reason + " (check BOT_TOKEN)", Duration.ZERO, true);
        }
        if (status == 403
                || (status == 400 && CHAT_AT_FAULT.matcher(description).find())) {
            String why = reason + " (check the chat id, and that the bot may post there)";
            // A proxy's 403 says nothing of the chat, and a closed topic or a lack of rights may pass.
            return body.has("ok") && (status == 403 || description.matches("(?i).*chat (not found|was deactivated)"))
                    ? new SendFailure.Unwelcome(why)
                    : new DestinationFault(why, Duration.ZERO, true);
        }
        if (status / 100 == 2 && !body.has("ok")) {
            return DestinationFault.passing(reason + " with a body that is not the Bot API's");
        }
        if (status == 429 || status == 408 || status == 407 || status >= 500 || status / 100 == 3) {
            long asked = parameters.path("retry_after").asLong();
            return new DestinationFault(
                    reason, asked > 0 ? BoundedHttp.boundedWait(Duration.ofSeconds(asked)) : retryAfterHeader, false);
        }
        return status == 400 && MARKUP_AT_FAULT.matcher(description).find()
                ? new SendFailure.MarkupRejected(reason)
                : new SendFailure.MessageFault(reason);
    }
}
