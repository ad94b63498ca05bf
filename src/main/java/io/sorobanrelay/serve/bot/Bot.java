package io.sorobanrelay.serve.bot;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.telegram.ChatMessage;
import io.sorobanrelay.delivery.telegram.ChatUpdate;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a message is a command that its sender may give, and makes the reply. */
public record Bot(
        Config config,
        BotCommands commands,
        Supplier<String> username,
        Supplier<Optional<Instant>> leadingSince,
        ReplyBudget budget,
        Ops ops) {
    public static final SettingGroup SETTINGS = new SettingGroup("Telegram");
    public static final Setting<Boolean> COMMANDS = SETTINGS.declare(
                    "BOT_COMMANDS",
                    Parsers::flag,
                    "`false` leaves the bot's updates unread, for a token that another program polls.")
            .byDefault(true);
    public static final Setting<String> OPERATOR = SETTINGS.declare(
                    "OPERATOR_TELEGRAM_USER_ID",
                    Parsers::user,
                    "The one user who may send `/audit`, `/export`, `/pause` and `/resume`.")
            .secret();
    public static final Setting<List<String>> ALLOWED_CHATS = SETTINGS.declare(
                    "ALLOWED_CHAT_IDS",
                    Parsers.listOf(Parsers::chat),
                    "Chats in which `/status`, `/health`, `/contracts` and `/preview` are answered, and which may follow. Unset means all.")
            .secret();

    private static final Logger LOG = LoggerFactory.getLogger(Bot.class);
    private static final Pattern COMMAND = Pattern.compile("(?s)/(\\w{1,32})(?:@(\\w+))?(?:\\s+(.*))?");

    /** The messages to send back; none for anything that is ignored. */
    public List<ChatMessage> answer(ChatUpdate update) {
        Matcher command = COMMAND.matcher(update.getText().strip());
        if (!command.matches() || (command.group(2) != null && !command.group(2).equalsIgnoreCase(username.get()))) {
            return List.of();
        }
        String words = requireNonNullElse(command.group(3), "");
        return commands.find(command.group(1)).flatMap(entry -> reply(entry, update, words)).stream()
                .flatMap(reply -> TelegramHtml.split(ops.redactor().redact(reply)).stream())
                .map(part -> ChatMessage.html(update.chatId(), part).inTopic(update.topic()))
                .toList();
    }

    /** What a reader asks of their own follows is done whenever it was sent, and even when there is no room for the reply. */
    private Optional<String> reply(BotCommands.Entry entry, ChatUpdate update, String words) {
        boolean follows = entry.access() == BotCommands.Access.FOLLOWERS;
        if (!(follows || isCurrent(update)) || !admits(entry, update)) {
            return Optional.empty();
        }
        boolean answered = entry.access() == BotCommands.Access.OPERATOR || budget.spend(update.chatId());
        return answered || follows
                ? Optional.of(entry.handler().apply(update, words)).filter(any -> answered)
                : Optional.empty();
    }

    /** Telegram keeps updates for a day, and yesterday's /pause must not stop today's service. */
    private boolean isCurrent(ChatUpdate update) {
        return leadingSince
                .get()
                .filter(since -> update.getDate().getEpochSecond() >= since.getEpochSecond())
                .isPresent();
    }

    private boolean admits(BotCommands.Entry entry, ChatUpdate update) {
        List<String> allowed = config.list(ALLOWED_CHATS);
        boolean permitted = switch (entry.access()) {
            case ANYONE -> true;
            case ALLOWED_CHATS, FOLLOWERS ->
                allowed.isEmpty() || allowed.stream().anyMatch(update::isIn);
            case OPERATOR ->
                config.find(OPERATOR).filter(update.senderId()::equals).isPresent();
        };
        if (!permitted) {
            String which = "/" + entry.name() + " in chat " + Text.maskChat(update.chatId());
            ops.warnSampled(LOG, "command", "ignored " + which + ": its sender or chat is not allowed");
        }
        return permitted;
    }

    /** A reply is not sent again: the asker can ask again, and it would soon be out of date. */
    public void failed(@ExchangeProperty("update") ChatUpdate update, Exception thrown) {
        Causes.find(thrown, SendException.class)
                .ifPresent(sent -> budget.hush(update.chatId(), sent.failure().retryAfter()));
        ops.warnSampled(LOG, "reply", "a command was not answered: " + ops.describe(thrown));
    }
}
