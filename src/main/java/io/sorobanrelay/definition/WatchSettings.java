package io.sorobanrelay.definition;

import io.sorobanrelay.platform.config.DataPath;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.util.List;

/** What is followed besides the plug-ins' contracts, and where reading starts. */
public final class WatchSettings {
    public static final SettingGroup GROUP = new SettingGroup("Contracts");

    public static final DataPath CONTRACTS_DIR =
            DataPath.folder(GROUP, "CONTRACTS_DIR", "contracts", "Folder of definition files.");
    public static final Setting<List<String>> WATCH_CONTRACT_IDS = GROUP.declare(
            "WATCH_CONTRACT_IDS",
            Parsers.listOf(Parsers::contractId),
            "Comma list of any other contracts whose events are stored.");
    public static final Setting<Integer> START_LEDGER = GROUP.declare(
                    "INDEXER_START_LEDGER",
                    Parsers.count(0),
                    "Where a contract with no stored position starts, Mimir's two excepted. 0 means the tip for streams, and `START_LOOKBACK_LEDGERS` behind it for the rest.")
            .byDefault(0);
    public static final Setting<Integer> LOOKBACK_LEDGERS = GROUP.declare(
                    "START_LOOKBACK_LEDGERS",
                    Parsers.count(0),
                    "How many ledgers before its first start a definition announces.")
            .byDefault(60);
    public static final Setting<List<String>> API_TOKENS = GROUP.declare(
                    "API_TOKENS",
                    Parsers.listOf(Parsers::text),
                    "Comma list of bearer tokens that may read every definition's events and tables. Once it is set, a definition is private unless it says `public: true`.")
            .secret(tokens -> tokens);

    private WatchSettings() {}
}
