package io.sorobanrelay.delivery.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import java.util.Map;

/** Asks Telegram what the bot may do, without posting. Each method throws when the answer is no. */
public final class BotRights {
    private final BotApi api;
    private long botId;

    public BotRights(BotApi api) {
        this.api = api;
    }

    /** Call it first. */
    public String name() {
        JsonNode me = api.call("getMe", Map.of());
        botId = me.path("id").asLong();
        return "@" + Text.brief(me.path("username").asText(), 64);
    }

    public String updates() {
        if (!api.call("getWebhookInfo", Map.of()).path("url").asText("").isEmpty()) {
            throw new OperatorError("a webhook takes this bot's updates");
        }
        return "no webhook is in the way";
    }

    public String in(String chatId) {
        JsonNode chat = api.call("getChat", Map.of("chat_id", chatId));
        String type = chat.path("type").asText();
        if (type.equals("private")) {
            return "a private chat";
        }
        JsonNode member = api.call("getChatMember", Map.of("chat_id", chatId, "user_id", botId));
        String status = member.path("status").asText();
        boolean mayPost = switch (status) {
            case "creator" -> true;
            case "administrator" ->
                !type.equals("channel") || member.path("can_post_messages").asBoolean();
            case "member" ->
                !type.equals("channel")
                        && chat.at("/permissions/can_send_messages").asBoolean(true);
            case "restricted" -> member.path("can_send_messages").asBoolean();
            default -> false;
        };
        if (!mayPost) {
            throw new OperatorError("the bot may not post there; its status is " + Text.brief(status, 20));
        }
        return "the bot may post";
    }
}
