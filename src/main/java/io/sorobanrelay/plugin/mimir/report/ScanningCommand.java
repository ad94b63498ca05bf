package io.sorobanrelay.plugin.mimir.report;

import io.sorobanrelay.cli.ContractFlag;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.platform.config.Config;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code scan} and {@code replay} share. */
abstract class ScanningCommand extends RelayCommand {
    @Option(
            names = "--pages",
            paramLabel = "N",
            description = "Pages to read for each contract, 1 to 1000 (default: ${DEFAULT-VALUE}).")
    int pages = 20;

    @Option(
            names = "--show",
            paramLabel = "N",
            description = "Give the last N events of each, 0 to 200 (default: ${DEFAULT-VALUE}).")
    int show;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc`, and print any sends.")
    private boolean mock;

    @Mixin
    final ContractFlag contract = new ContractFlag();

    Config checkedConfig() {
        requireRange("--pages", pages, 1, 1000);
        requireRange("--show", show, 0, 200);
        return toolConfig(mock);
    }
}
