package io.sorobanrelay.cli.inspect;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.definition.draft.Deployment;
import io.sorobanrelay.definition.draft.DraftFile;
import io.sorobanrelay.definition.draft.Drafter;
import io.sorobanrelay.definition.draft.StateDraft;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Parsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description =
                "Write a definition for a contract, from its spec, its storage and what it did lately, and preview it.")
public final class AddCommand extends RelayCommand {
    /** With fewer in the last hour, older ones are read too, for the rarer kinds. */
    private static final int WANTED_SAMPLES = 1000;

    @Parameters(paramLabel = "CONTRACT_ID", description = "The contract: C and 55 more characters.")
    private String given = "";

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Of the file and the definition (default: from the contract).")
    private @Nullable String name;

    @Option(names = "--no-spec", description = "Leave its code unread, and go by its recent events alone.")
    private boolean noSpec;

    @Option(
            names = "--guard",
            description =
                    "Add alerts for an upgrade, a change of admin or of a pause flag, privileged calls, and archival.")
    private boolean guard;

    @Option(names = "--events-only", description = "Leave out `storage` and `calls`, which need whole ledgers.")
    private boolean eventsOnly;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc`.")
    private boolean mock;

    @Override
    public Integer call() throws IOException {
        String id = contractId();
        String asked = name == null ? null : name.strip().replaceFirst("(?i)\\.ya?ml$", "");
        if (asked != null && !asked.matches(Parsers.NAME)) {
            throw badUsage("--name is up to 64 letters, digits, dots, - and _");
        }
        if (guard && eventsOnly) {
            throw badUsage("a guard needs storage and calls, so give --guard or --events-only, not both");
        }
        try (ToolContext tools = tools(mock)) {
            Path folder = WatchSettings.CONTRACTS_DIR.in(tools.config);
            if (asked != null) {
                obstacle(tools, folder, asked).ifPresent(why -> {
                    throw new OperatorError(why + "; choose another --name");
                });
            }
            Drafter.Draft draft = draft(tools, id);
            Path file = folder.resolve((asked != null ? asked : freeName(tools, folder, draft.name(), id)) + ".yaml");
            rehearse(tools, file, draft.text());

            TextFiles.replace(folder.resolve(DraftFile.JSON_SCHEMA), Resources.text("definition.schema.json"));
            Files.writeString(file, draft.text(), StandardOpenOption.CREATE_NEW);
            out().println("Wrote " + file + ". A running service follows it within seconds.");
            draft.notes().forEach(out()::println);
            draft.warnings().forEach(warning -> err().println("warning: " + warning));
            new Preview(tools, out(), err(), CheckCommand.SHOWN, null, null)
                    .of(tools.definitions.candidate(file))
                    .ifPresent(failure -> err().println("warning: " + failure));
            out().println(
                            guard
                                    ? "\nThat is a preview. The alerts are sent to the destinations that you give in "
                                            + file + "."
                                    : "\nThat is a preview. Nothing is announced yet: the comments in " + file
                                            + " say how to begin.");
        }
        return DONE;
    }

    private String contractId() {
        String id = given.replaceAll("[\\h\\v\\p{Cf}]", "").toUpperCase(Locale.ROOT);
        if (StrKeys.isAddress(id) && !id.startsWith("C")) {
            throw badUsage(
                    "this is not a contract. To follow the payments of this address, write a file with `wallets: [" + id
                            + "]`");
        }
        try {
            return Parsers.contractId(id);
        } catch (IllegalArgumentException e) {
            throw badUsage("CONTRACT_ID " + e.getMessage());
        }
    }

    private Drafter.Draft draft(ToolContext tools, String id) {
        tools.verifyNetwork();
        Network network = tools.config.get(RpcSettings.NETWORK);
        EventScanner scanner = new EventScanner(tools, err());
        Watch plain = Watch.storedOnly(id);
        List<RawEvent> recent = scanner.recent(Members.listedBy(plain), WANTED_SAMPLES);
        List<DecodedEvent.Content> samples = recent.stream()
                .flatMap(event -> Stream.ofNullable(plain.schema().decode(event).content()))
                .toList();
        ContractReader chain = new ContractReader(tools.rpc);
        boolean muted = tools.definitions.senders().all().stream()
                .anyMatch(sender -> !sender.forEveryWatch().isEmpty());
        Deployment contract = Deployment.find(chain, network, id, samples, !noSpec);
        return new Drafter(chain, network, tools.definitions.builtIns())
                .draft(
                        contract,
                        samples,
                        state(tools, scanner, contract, recent),
                        scanner.window().oldest(),
                        muted);
    }

    private StateDraft state(ToolContext tools, EventScanner scanner, Deployment contract, List<RawEvent> events) {
        try {
            return eventsOnly || (contract.asset() != null && !guard)
                    ? StateDraft.NONE
                    : StateDraft.of(tools.rpc, contract, scanner.observed(contract.id(), events), guard);
        } catch (RpcException e) {
            if (guard || e.kind() != RpcException.Kind.UNSUPPORTED) {
                throw e;
            }
            err().println("warning: the file has events alone: " + tools.ops.describe(e));
            return StateDraft.NONE;
        }
    }

    private static String freeName(ToolContext tools, Path folder, String wish, String id) {
        String start = id.substring(0, 6).toLowerCase(Locale.ROOT);
        String name = wish.isEmpty()
                ? "contract-" + start
                : obstacle(tools, folder, wish).isEmpty() ? wish : wish + "-" + start;
        obstacle(tools, folder, name).ifPresent(why -> {
            throw new OperatorError(why + "; if it is not this contract's, choose a --name");
        });
        return name;
    }

    private static Optional<String> obstacle(ToolContext tools, Path folder, String name) {
        return TextFiles.list(folder, null).stream()
                .filter(file -> String.valueOf(file.getFileName()).matches("(?i)" + Pattern.quote(name) + "\\.ya?ml"))
                .map(file -> file + " exists, and is never written over")
                .findFirst()
                .or(() -> tools.definitions
                        .overlaidBy(name)
                        .map(builtIn -> "a file named " + name + " would change the built-in of that name"));
    }

    /** A running service reads the folder, so a file that it would refuse must never get there. */
    private static void rehearse(ToolContext tools, Path file, String text) throws IOException {
        Path scratch = Files.createTempDirectory("relay-add");
        try {
            Path copy = Files.writeString(scratch.resolve(file.getFileName()), text);
            List<String> clashes = tools.definitions.candidate(copy).clashes();
            if (!clashes.isEmpty()) {
                throw new OperatorError("nothing is written: " + clashes.get(0).replace(copy + ": ", ""));
            }
        } finally {
            TextFiles.deleteFolder(scratch);
        }
    }
}
