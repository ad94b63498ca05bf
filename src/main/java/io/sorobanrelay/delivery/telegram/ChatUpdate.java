package io.sorobanrelay.delivery.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.apache.camel.component.telegram.model.IncomingMessage;
import org.jspecify.annotations.Nullable;

/** A message to the bot, with the fields that Camel's model lacks. */
public final class ChatUpdate extends IncomingMessage {
    private static final long serialVersionUID = 1L;

    private final transient JsonNode json;

    ChatUpdate(JsonNode json) {
        this.json = json;
        setText(json.path("text").asText(""));
        setDate(Instant.ofEpochSecond(json.path("date").asInt()));
    }

    public String chatId() {
        return json.at("/chat/id").asText("");
    }

    public String chatUsername() {
        return json.at("/chat/username").asText("");
    }

    /** Empty for a channel post and for anyone who writes in a chat's name. */
    public String senderId() {
        return json.has("sender_chat") ? "" : json.at("/from/id").asText("");
    }

    /** Whether its sender is surely in charge of the chat: its only user, or one who writes in its name, as only admins can. */
    public boolean isFromChatItself() {
        return json.at("/chat/type").asText("").matches("private|channel")
                || json.at("/sender_chat/id").asText("").equals(chatId());
    }

    public @Nullable Long topic() {
        return json.path("is_topic_message").asBoolean()
                ? Long.valueOf(json.path("message_thread_id").asLong(1))
                : null;
    }

    /** @param chat an id or an @name */
    public boolean isIn(String chat) {
        return chat.equals(chatId()) || chat.equalsIgnoreCase("@" + chatUsername());
    }
}
