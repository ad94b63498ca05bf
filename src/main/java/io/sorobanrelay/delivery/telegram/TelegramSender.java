package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.net.BoundedHttp;
import io.sorobanrelay.platform.ops.OpsSettings;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Posts to chats. An address is a chat's id, and then a slash and a number if it names a forum topic. */
public record TelegramSender(Config config, BotApi api, FloodLimits pace) implements Sender {
    public static final String NO_TOKEN =
            "BOT_TOKEN is required: the token from @BotFather (or set NOTIFY_ENABLED=false to store events only)";

    static final String BETWEEN = "\n\n";

    public TelegramSender(Config config, BoundedHttp http, ServiceClock clock) {
        this(config, new BotApi(config, http, clock), new FloodLimits(config, clock));
    }

    @Override
    public String scheme() {
        return "telegram";
    }

    @Override
    public List<String> keys() {
        return List.of("chat", "topic");
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        String topic = entry.find("topic")
                .map(given -> "/" + given.setting(config, Parsers.number(1, Integer.MAX_VALUE)))
                .orElse("");
        return entry.get("chat").items().stream()
                .flatMap(chats -> chats.setting(config, Parsers.listOf(Parsers::chat)).stream())
                .map(chat -> new Destination(this, chat + topic))
                .toList();
    }

    @Override
    public boolean isChat() {
        return true;
    }

    @Override
    public List<String> format(String html) {
        return TelegramHtml.split(html);
    }

    @Override
    public boolean isOn(String address) {
        return config.get(TelegramSettings.NOTIFY_ENABLED);
    }

    @Override
    public boolean reaches(String address) {
        return isOn(address) && config.isSet(TelegramSettings.BOT_TOKEN);
    }

    @Override
    public String label(String address) {
        // A chat with a name is public, and the ends of two names are often the same.
        String chat = chatId(address);
        return "chat " + (chat.startsWith("@") ? chat : Text.maskChat(chat))
                + (topic(address) == null ? "" : " topic " + topic(address));
    }

    @Override
    public List<String> problems(List<Destination> used) {
        boolean needed =
                !used.isEmpty() && config.get(TelegramSettings.NOTIFY_ENABLED) && !OpsSettings.servesOnly(config);
        return needed && !config.isSet(TelegramSettings.BOT_TOKEN) ? List.of(NO_TOKEN) : List.of();
    }

    /** For tools. The service gives the same message to the {@code telegram:} endpoint. */
    @Override
    public void send(Parcel parcel) {
        api.call("sendMessage", compose(parcel));
    }

    public boolean isFor(Parcel parcel) {
        return parcel.destination().sender().equals(this)
                || parcel.destination().sender() instanceof FollowerSender;
    }

    public ChatMessage compose(Parcel parcel) {
        String chat = chatId(parcel.address());
        List<OutboxMessage> parts =
                parcel.rows().stream().map(OutboxRow::message).toList();
        String html = parts.stream().map(OutboxMessage::body).collect(Collectors.joining(BETWEEN));
        ChatMessage message = parcel.first().plain()
                ? ChatMessage.plain(chat, TelegramHtml.plainText(html))
                : ChatMessage.html(chat, html)
                        .linking(parcel.isPack() ? null : parts.get(0).link());
        if (parts.stream().allMatch(OutboxMessage::silent)) {
            message.setDisableNotification(true);
        }
        return message.inTopic(topic(parcel.destination().address()));
    }

    public static String chatId(String address) {
        return address.split("/", 2)[0];
    }

    private static @Nullable Long topic(String address) {
        return address.contains("/") ? Long.valueOf(address.substring(address.indexOf('/') + 1)) : null;
    }
}
