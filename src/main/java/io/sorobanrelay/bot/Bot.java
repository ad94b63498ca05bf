package io.sorobanrelay.bot;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.telegram.ChatMessage;
import io.sorobanrelay.delivery.telegram.ChatUpdate;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.ops.Ops;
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
public final class Bot {
    private static final Logger LOG = LoggerFactory.getLogger(Bot.class);
    private static final Pattern COMMAND = Pattern.compile("(?s)/(\\w{1,32})(?:@(\\w+))?(?:\\s+(.*))?");

    private final Config config;
    private final BotCommands commands;
    private final Supplier<String> username;
    private final Supplier<Optional<Instant>> leadingSince;
    private final ReplyBudget budget;
    private final Ops ops;

    public Bot(
            Config config,
            BotCommands commands,
            Supplier<String> username,
            Supplier<Optional<Instant>> leadingSince,
            Ops ops) {
        this.config = config;
        this.commands = commands;
        this.username = username;
        this.leadingSince = leadingSince;
        this.ops = ops;
        this.budget = new ReplyBudget(ops.clock());
    }

    /** The messages to send back; none for anything that is ignored. */
    public List<ChatMessage> answer(ChatUpdate update) {
        Matcher command = COMMAND.matcher(update.getText().strip());
        if (!command.matches()
                || !isCurrent(update)
                || (command.group(2) != null && !command.group(2).equalsIgnoreCase(username.get()))) {
            return List.of();
        }
        return commands
                .find(command.group(1))
                .filter(entry -> admits(entry, update))
                .map(entry -> TelegramHtml.split(
                        ops.redactor().redact(entry.handler().apply(requireNonNullElse(command.group(3), "")))))
                .orElse(List.of())
                .stream()
                .map(part -> ChatMessage.html(update.chatId(), part).inTopic(update.topic()))
                .toList();
    }

    /** Telegram keeps updates for a day, and yesterday's /pause must not stop today's service. */
    private boolean isCurrent(ChatUpdate update) {
        return leadingSince
                .get()
                .filter(since -> update.getDate().getEpochSecond() >= since.getEpochSecond())
                .isPresent();
    }

    private boolean admits(BotCommands.Entry entry, ChatUpdate update) {
        List<String> allowed = config.list(TelegramSettings.ALLOWED_CHATS);
        boolean permitted = switch (entry.access()) {
            case ANYONE -> true;
            case ALLOWED_CHATS ->
                allowed.isEmpty()
                        || allowed.stream()
                                .anyMatch(chat -> chat.equals(update.chatId())
                                        || chat.equalsIgnoreCase("@" + update.chatUsername()));
            case OPERATOR ->
                config.find(TelegramSettings.OPERATOR)
                        .filter(update.senderId()::equals)
                        .isPresent();
        };
        if (!permitted) {
            ops.warnSampled(
                    LOG,
                    "command",
                    "ignored /" + entry.name() + " in chat " + Text.maskChat(update.chatId())
                            + ": its sender or chat is not allowed");
        }
        return permitted && (entry.access() == BotCommands.Access.OPERATOR || budget.spend(update.chatId()));
    }

    /** A reply is not sent again: the asker can ask again, and it would soon be out of date. */
    public void failed(@ExchangeProperty("update") ChatUpdate update, Exception thrown) {
        if (Causes.find(thrown, SendException.class).map(SendException::failure).orElse(null)
                instanceof SendFailure.DestinationFault fault) {
            budget.hush(update.chatId(), fault.retryAfter());
        }
        ops.warnSampled(
                LOG, "reply", "a command was not answered: " + ops.redactor().describe(thrown));
    }
}
