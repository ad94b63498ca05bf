package io.sorobanrelay.cli;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --contract} flag. */
public final class ContractFlag {
    @Option(
            names = "--contract",
            paramLabel = "NAME|ID",
            description =
                    "Only this contract: market, squad, stream, a definition's name or any contract id (default: all configured).")
    private @Nullable String name;

    public List<Watch> select(Config config, RelayCommand command) {
        Catalog catalog = Catalog.forTool(config);
        if (name == null) {
            if (catalog.contracts().isEmpty()) {
                throw new OperatorError(
                        "no contract is configured; give --contract with a contract id, or see .env.example");
            }
            return catalog.contracts();
        }
        String wanted = name.strip();
        return List.of(catalog.find(wanted).orElseGet(() -> {
            if (wanted.matches("(?i)market|squad|stream")) {
                throw new OperatorError(wanted.toUpperCase(Locale.ROOT) + "_CONTRACT_ID is not set");
            }
            try {
                return Catalog.storedOnly(Parsers.contractId(wanted));
            } catch (IllegalArgumentException e) {
                throw command.badUsage(
                        "--contract is not the name of a configured contract, and as an id it " + e.getMessage());
            }
        }));
    }
}
