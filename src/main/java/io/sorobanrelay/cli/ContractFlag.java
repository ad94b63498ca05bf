package io.sorobanrelay.cli;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Parsers;
import java.util.List;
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

    public List<Watch> select(ToolContext tools, RelayCommand command) {
        Catalog catalog = tools.catalog();
        if (name == null) {
            if (catalog.watches().isEmpty()) {
                throw new OperatorError(
                        "no contract is configured; give --contract with a contract id, or see .env.example");
            }
            return catalog.watches();
        }
        String wanted = name.strip();
        return List.of(catalog.find(wanted).orElseGet(() -> {
            for (BuiltIn builtIn : tools.definitions.builtIns()) {
                if (builtIn.id() != null && builtIn.source().equalsIgnoreCase(wanted)) {
                    throw new OperatorError(builtIn.id().name() + " is not set");
                }
            }
            try {
                return Watch.storedOnly(Parsers.contractId(wanted));
            } catch (IllegalArgumentException e) {
                throw command.badUsage(
                        "--contract is not the name of a configured contract, and as an id it " + e.getMessage());
            }
        }));
    }
}
