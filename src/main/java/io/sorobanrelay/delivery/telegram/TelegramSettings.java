package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What is announced, where, and how failures are handled. */
public final class TelegramSettings {
    public static final SettingGroup GROUP = new SettingGroup("Telegram and delivery");

    public static final String MOCK_TOKEN = "MOCK-PROFILE-NOT-A-BOT-TOKEN";

    public static final Setting<String> BOT_TOKEN = GROUP.declare(
                    "BOT_TOKEN",
                    Parsers.matching(
                            "\\d+:[\\w-]+|" + MOCK_TOKEN,
                            "must be the token from @BotFather: digits, a colon, then letters and digits"),
                    "The bot's token, from @BotFather.")
            .inMockProfile(MOCK_TOKEN)
            .secret();
    public static final Setting<List<String>> CHATS = GROUP.declare(
                    "TELEGRAM_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Comma list of chats for Mimir's events: numeric ids or `@channelname`.")
            .inMockProfile("@mock_profile")
            .secret();
    public static final Setting<List<String>> MARKET_CHATS = GROUP.declare(
                    "TELEGRAM_MARKET_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Chats for the market contract, in place of `TELEGRAM_CHAT_ID`.")
            .derivedFrom(CHATS)
            .secret();
    public static final Setting<List<String>> SQUAD_CHATS = GROUP.declare(
                    "TELEGRAM_SQUAD_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Chats for the squad contract, in place of `TELEGRAM_CHAT_ID`.")
            .derivedFrom(CHATS)
            .secret();
    public static final Setting<List<String>> STREAM_CHATS = GROUP.declare(
                    "TELEGRAM_STREAM_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Chats for stream events. They are announced nowhere else.")
            .secret();
    public static final Setting<Boolean> NOTIFY_ENABLED = GROUP.declare(
                    "NOTIFY_ENABLED",
                    Parsers::flag,
                    "`false` stores events and announces nothing on Telegram; no token is needed then.")
            .byDefault(true);
    public static final Setting<Boolean> NOTIFY_MARKET = GROUP.declare(
                    "NOTIFY_MARKET", Parsers::flag, "Whether the market contract's events are announced.")
            .byDefault(true);
    public static final Setting<Boolean> NOTIFY_SQUAD = GROUP.declare(
                    "NOTIFY_SQUAD", Parsers::flag, "Whether the squad contract's events are announced.")
            .byDefault(true);
    public static final Setting<List<String>> CATEGORIES = GROUP.declare(
                    "NOTIFY_CATEGORIES",
                    Parsers.listOf(text -> text.toLowerCase(Locale.ROOT)),
                    "Announce `claim_created` only for these categories. The lists under all its names are merged.")
            .alias("NOTIFICATION_CATEGORIES")
            .alias("NOTIFY_EVENT_CATEGORIES")
            .alias("EVENT_CATEGORIES")
            .alias("CLAIM_CATEGORIES")
            .merging((a, b) -> Stream.concat(a.stream(), b.stream()).distinct().toList());
    public static final Setting<Boolean> PREVIEW_MODE = GROUP.declare(
                    "CHANNEL_PREVIEW_MODE", Parsers::flag, "Adds a preview badge to every announcement.")
            .byDefault(false);
    public static final Setting<Duration> SEND_DELAY = GROUP.declare(
                    "INTER_SEND_DELAY_MS",
                    Parsers.millis(0),
                    "Time between sends to one chat. While it is unset, groups and channels get 3000, which is Telegram's limit for them. 0 turns pacing off.")
            .byDefault(1500);
    public static final Setting<Integer> BURST_SIZE = GROUP.declare(
                    "MAX_NOTIFICATIONS_PER_CYCLE",
                    Parsers.count(1),
                    "While more than this many wait for a chat, they are packed into fewer messages.")
            .byDefault(20);
    public static final Setting<String> OVERFLOW = GROUP.declare(
                    "NOTIFY_OVERFLOW",
                    Parsers.oneOf("pack", "skip"),
                    "`skip` announces at most `MAX_NOTIFICATIONS_PER_CYCLE` events a poll and only stores the rest.")
            .byDefault("pack");
    public static final Setting<Duration> SEND_TIMEOUT = GROUP.declare(
                    "TELEGRAM_SEND_TIMEOUT_MS", Parsers.millis(0), "Deadline for one send. 0 means ten minutes.")
            .byDefault(15_000);
    public static final Setting<Integer> MAX_AGE_HOURS = GROUP.declare(
                    "NOTIFY_MAX_AGE_HOURS",
                    Parsers.count(1),
                    "A message still unsent this long after it was queued becomes a dead letter.")
            .byDefault(24);
    public static final Setting<Integer> MAX_ATTEMPTS = GROUP.declare(
                    "DEAD_LETTER_MAX_ATTEMPTS",
                    Parsers.count(1),
                    "Rejections of a message before it becomes a dead letter. Outages do not count.")
            .byDefault(10);
    public static final Setting<Integer> MAX_DEAD_LETTERS = GROUP.declare(
                    "DEAD_LETTER_MAX",
                    Parsers.count(1),
                    "Dead letters kept for each destination. Beyond it the oldest is dropped and counted.")
            .byDefault(10_000);
    public static final Setting<Boolean> COMMANDS = GROUP.declare(
                    "BOT_COMMANDS",
                    Parsers::flag,
                    "`false` leaves the bot's updates unread, for a token that another program polls.")
            .byDefault(true);
    public static final Setting<String> OPERATOR = GROUP.declare(
                    "OPERATOR_TELEGRAM_USER_ID",
                    Parsers::user,
                    "The one user who may send `/audit`, `/export`, `/pause` and `/resume`.")
            .secret();
    public static final Setting<List<String>> ALLOWED_CHATS = GROUP.declare(
                    "ALLOWED_CHAT_IDS",
                    Parsers.listOf(Parsers::chat),
                    "Chats in which `/status`, `/health`, `/contracts` and `/preview` are answered. Unset means all.")
            .secret();
    public static final Setting<URI> API_ROOT = GROUP.declare(
            "TELEGRAM_API_ROOT",
            Parsers::url,
            "Replaces `https://api.telegram.org`, for a local Bot API server or a test double.");

    private TelegramSettings() {}

    public static boolean skipsOverflow(Config config) {
        return config.get(OVERFLOW).equals("skip");
    }
}
