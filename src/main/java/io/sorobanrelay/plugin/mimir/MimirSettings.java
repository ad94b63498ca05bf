package io.sorobanrelay.plugin.mimir;

import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.platform.config.DataPath;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The Mimir bot's contracts, and what it announced of them. */
public final class MimirSettings {
    public static final SettingGroup GROUP = new SettingGroup("Mimir");

    public static final String MOCK_MARKET = "CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF";
    public static final String MOCK_SQUAD = "CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ";
    public static final Setting<String> MARKET_CONTRACT_ID = GROUP.declare(
                    "MARKET_CONTRACT_ID", Parsers::contractId, "Mimir's market contract.")
            .inMockProfile(MOCK_MARKET);
    public static final Setting<String> SQUAD_CONTRACT_ID = GROUP.declare(
                    "SQUAD_CONTRACT_ID", Parsers::contractId, "Mimir's squad contract.")
            .inMockProfile(MOCK_SQUAD);
    public static final Setting<List<String>> MARKET_CHATS = GROUP.declare(
                    "TELEGRAM_MARKET_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Chats for the market contract, in place of `TELEGRAM_CHAT_ID`.")
            .derivedFrom(TelegramSettings.CHATS)
            .secret();
    public static final Setting<List<String>> SQUAD_CHATS = GROUP.declare(
                    "TELEGRAM_SQUAD_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Chats for the squad contract, in place of `TELEGRAM_CHAT_ID`.")
            .derivedFrom(TelegramSettings.CHATS)
            .secret();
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
    static final DataPath CURSOR_FILE = DataPath.state(
            GROUP, "CURSOR_FILE", "cursor.json", "The Mimir bot's position, adopted when you switch from it.");
    static final DataPath DEAD_LETTER_FILE = DataPath.state(
            GROUP,
            "DEAD_LETTER_FILE",
            "dead-letter.json",
            "The Mimir bot's unsent messages, adopted when you switch from it.");

    private MimirSettings() {}
}
