package io.sorobanrelay.cli;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --contract} flag. */
final class ContractFlag {
    @Option(
            names = "--contract",
            paramLabel = "NAME|ID",
            description =
                    "Only this contract: market, squad, stream, a definition's name or any contract id (default: all configured).")
    private @Nullable String name;

    List<Followed> select(Config config, RelayCommand command) {
        Watchlist watchlist = Watchlist.forTool(config);
        if (name == null) {
            if (watchlist.contracts().isEmpty()) {
                throw new OperatorError(
                        "no contract is configured; give --contract with a contract id, or see .env.example");
            }
            return watchlist.contracts();
        }
        String wanted = name.strip();
        return List.of(watchlist.find(wanted).orElseGet(() -> {
            if (wanted.matches("(?i)market|squad|stream")) {
                throw new OperatorError(wanted.toUpperCase(Locale.ROOT) + "_CONTRACT_ID is not set");
            }
            try {
                return Watchlist.storedOnly(Parsers.contractId(wanted));
            } catch (IllegalArgumentException e) {
                throw command.badUsage(
                        "--contract is not the name of a configured contract, and as an id it " + e.getMessage());
            }
        }));
    }
}
