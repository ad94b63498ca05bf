package io.sorobanrelay.delivery.telegram;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.telegram.model.InlineKeyboardButton;
import org.apache.camel.component.telegram.model.InlineKeyboardMarkup;
import org.apache.camel.component.telegram.model.OutgoingTextMessage;
import org.jspecify.annotations.Nullable;

/** A sendMessage request, with the fields that Camel's model lacks. It shows no preview unless it is given a link. */
public final class ChatMessage extends OutgoingTextMessage {
    private static final long serialVersionUID = 1L;

    private @Nullable String previewUrl;
    private @Nullable Long topic;

    private ChatMessage(String chat, String text) {
        setChatId(chat);
        setText(text);
        setDisableWebPagePreview(true);
    }

    public static ChatMessage plain(String chat, String text) {
        return new ChatMessage(chat, text);
    }

    public static ChatMessage html(String chat, String html) {
        ChatMessage message = new ChatMessage(chat, html);
        message.setParseMode("HTML");
        return message;
    }

    /** In a forum topic. Telegram refuses the id of General, which is where a message goes without one. */
    public ChatMessage inTopic(@Nullable Long id) {
        topic = id == null || id == 1 ? null : id;
        return this;
    }

    @JsonProperty("message_thread_id")
    public @Nullable Long topic() {
        return topic;
    }

    /** Adds a button to the page, and its preview. */
    public ChatMessage linking(@Nullable String url) {
        if (url != null) {
            previewUrl = url;
            setDisableWebPagePreview(false);
            setReplyMarkup(new InlineKeyboardMarkup(List.of(List.of(InlineKeyboardButton.builder()
                    .text("View transaction")
                    .url(url)
                    .build()))));
        }
        return this;
    }

    /** Left to itself Telegram previews the first URL in the text, which may be one that a stranger put on chain. */
    @JsonProperty("link_preview_options")
    public @Nullable Map<String, String> linkPreviewOptions() {
        return previewUrl == null ? null : Map.of("url", previewUrl);
    }
}
