package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** The bot, and how it sends. */
public final class TelegramSettings {
    public static final SettingGroup GROUP = new SettingGroup("Telegram");

    public static final String MOCK_TOKEN = "MOCK-PROFILE-NOT-A-BOT-TOKEN";

    public static final Setting<String> BOT_TOKEN = GROUP.declare(
                    "BOT_TOKEN",
                    Parsers.matching(
                            "\\d+:[\\w-]+|" + MOCK_TOKEN,
                            "must be the token from @BotFather: digits, a colon, then letters and digits"),
                    "The bot's token, from @BotFather.")
            .inMockProfile(MOCK_TOKEN)
            .secret(token -> List.of(token, token.substring(token.indexOf(':') + 1)));
    public static final Setting<List<String>> CHATS = GROUP.declare(
                    "TELEGRAM_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Comma list of chats for Mimir's events: numeric ids or `@channelname`.")
            .inMockProfile("@mock_profile")
            .secret();
    public static final Setting<Boolean> NOTIFY_ENABLED = GROUP.declare(
                    "NOTIFY_ENABLED",
                    Parsers::flag,
                    "`false` stores events and announces nothing on Telegram; no token is needed then.")
            .byDefault(true);
    public static final Setting<Boolean> FOLLOW_ENABLED = GROUP.declare(
                    "FOLLOW_ENABLED",
                    Parsers::flag,
                    "Lets readers send `/follow`, to have the events that name an address or a subject sent to their own chat.")
            .byDefault(false);
    public static final Setting<Duration> SEND_DELAY = GROUP.declare(
                    "INTER_SEND_DELAY_MS",
                    Parsers.millis(0),
                    "Time between sends to one chat. While it is unset, groups and channels get 3000, which is Telegram's limit for them, Slack 1000 and Discord 2000. 0 turns pacing off, except the limit for all followers together.")
            .byDefault(1500);
    public static final Setting<Duration> SEND_TIMEOUT = GROUP.declare(
                    "TELEGRAM_SEND_TIMEOUT_MS", Parsers.millis(0), "Deadline for one send. 0 means ten minutes.")
            .byDefault(15_000);
    public static final Setting<URI> API_ROOT = GROUP.declare(
            "TELEGRAM_API_ROOT",
            Parsers::url,
            "Replaces `https://api.telegram.org`, for a local Bot API server or a test double.");

    private TelegramSettings() {}
}
