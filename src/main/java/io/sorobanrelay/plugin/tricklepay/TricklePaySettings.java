package io.sorobanrelay.plugin.tricklepay;

import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.util.List;

/** TricklePay's contract, and the chats that hear of it. */
public final class TricklePaySettings {
    public static final SettingGroup GROUP = new SettingGroup("TricklePay");

    public static final Setting<String> STREAM_CONTRACT_ID = GROUP.declare(
            "STREAM_CONTRACT_ID",
            Parsers::contractId,
            "TricklePay's stream contract. Setting it turns the mirror and its API on.");
    public static final Setting<List<String>> STREAM_CHATS = GROUP.declare(
                    "TELEGRAM_STREAM_CHAT_ID",
                    Parsers.listOf(Parsers::chat),
                    "Chats for stream events. They are announced nowhere else.")
            .secret();

    private TricklePaySettings() {}
}
