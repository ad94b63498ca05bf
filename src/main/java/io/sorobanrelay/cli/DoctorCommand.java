package io.sorobanrelay.cli;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.lake.Lake;
import io.sorobanrelay.chain.lake.LakeLayout;
import io.sorobanrelay.chain.lake.LakeReader;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Probed;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.outbox.DeadLetters;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.BotRights;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.ingest.history.Archive;
import io.sorobanrelay.ingest.history.LakeCheck;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Provenance;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.ops.Redactor;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.StorageSettings;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.serve.bot.Bot;
import io.sorobanrelay.serve.status.ProtocolWatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description =
                "Check the settings, own routes, RPC, contracts, database, history, token and destinations, and say how to mend each failure.")
public final class DoctorCommand extends RelayCommand {
    private int failures;
    private int warnings;
    private Redactor redactor = new Redactor(List.of());

    @Override
    public Integer call() {
        Config config = session().config();
        Logs.forTool(config);
        try (ToolContext tools = tools(config)) {
            redactor = tools.ops.redactor();
            Catalog catalog = tools.definitions.forService();
            if (check(
                    "settings",
                    "See docs/reference/configuration.md.",
                    () -> new Provenance(config.check(config.settings(), catalog.problems())).summary())) {
                check("own routes", "See docs/reference/destinations.md.", () -> ownRoutes(config, catalog));
                Optional<LedgerWindow> held = chain(config, catalog, tools);

                boolean stored = check(
                        "database",
                        "Check DATABASE_URL, or that DATA_DIR can be written.",
                        () -> database(config, tools));
                held.ifPresent(window -> new StateChecks(this, tools, window)
                        .run(catalog, stored && !Databases.awaitsMigration(config)));
                LakeSettings.lake(config, config.get(RpcSettings.NETWORK), tools.ops.clock())
                        .ifPresent(lake -> lake(lake, catalog, held, tools));
                held.ifPresent(window -> history(
                        catalog,
                        new HistoryNotes(config, window),
                        stored && !Databases.awaitsMigration(config)
                                ? WatchProgress.byKey(tools.database().read(WatchTable.progress()))
                                : Map.of(),
                        tools.ops.now()));
                if (config.isSet(TelegramSettings.BOT_TOKEN) && !mocksTelegram(config)) {
                    telegram(config, catalog, tools);
                }
                catalog.destinations().forEach(this::probe);
            }
        }
        out().println(
                        failures == 0
                                ? warnings == 0
                                        ? "All is well."
                                        : "No check failed, but see the "
                                                + (warnings == 1 ? "warning" : warnings + " warnings") + " above."
                                : Text.count(failures, "check") + " failed.");
        return failures == 0 ? DONE : FAILED;
    }

    boolean check(String what, String remedy, Supplier<String> probe) {
        try {
            out().println("ok    " + what + ": " + redactor.redact(probe.get()));
            return true;
        } catch (OperatorError | LakeException | RpcException | SendException | StoreException e) {
            failures++;
            out().println("FAIL  " + what + ": "
                    + (e instanceof OperatorError
                            ? redactor.redact(String.valueOf(e.getMessage()))
                            : redactor.describe(e))
                    + "\n      " + remedy);
            return false;
        }
    }

    void warn(String what, String warning) {
        warnings++;
        out().println("warn  " + what + ": " + warning);
    }

    private void lake(Lake lake, Catalog catalog, Optional<LedgerWindow> held, ToolContext tools) {
        check("history", "Check HISTORY_URL; see docs/reference/history.md.", () -> {
            LakeLayout layout;
            try {
                layout = lake.layout();
            } catch (LakeException e) {
                Archive archive = Archive.find(tools.config, tools.rpc).orElseThrow(() -> e);
                return archive.pool().inUse() + " is an RPC of this network"
                        + held.map(window -> "; " + archive.requireSameChain(tools.rpc, window))
                                .orElse("");
            }
            String found = lake + " is a lake of this network, with " + Text.count(layout.ledgersPerBatch(), "ledger")
                    + " a file";
            if (held.isEmpty()) {
                return found;
            }
            LakeCheck check = new LakeCheck(tools.config, lake, layout, tools.rpc, held.get());
            String sameChain = check.requireSameChain();
            Optional<LakeReader.Part> recent = check.readRecent(StateChecks.CALLS);
            recent.ifPresent(
                    part -> new StateChecks(this, tools, held.get()).untraced(catalog, "the lake's ", part.untraced()));
            if (recent.isEmpty()) {
                warn("history", "the lake has no recent ledger, so it may not be able to fill an outage");
            }
            return found + "; " + sameChain
                    + (recent.isEmpty()
                            ? ""
                            : "; ledger " + recent.get().ledgers().first() + " can be read");
        });
    }

    private void probe(Destination destination) {
        if (destination.sender() instanceof Probed sender) {
            check(
                    destination.toString(),
                    "Check its address in the definition, and that it can be reached from here.",
                    () -> sender.probe(destination.address()));
        }
    }

    private static String ownRoutes(Config config, Catalog catalog) {
        int routes = new UserRoutes(config).rehearse(catalog.destinations());
        return routes == 0 ? "none" : Text.count(routes, "route") + " built, and not started";
    }

    /** What is missing is no failure: the relay works without it. */
    private void history(Catalog catalog, HistoryNotes notes, Map<String, WatchProgress> progress, Instant now) {
        for (Watch watch : catalog.watches()) {
            WatchProgress row = progress.get(watch.key());
            Optional.ofNullable(row)
                    .flatMap(known -> known.stored().untraced())
                    .ifPresent(warning -> warn("calls of " + watch.source(), warning));
            // A start that the service has not taken up yet is not listed as missing.
            Ranges unlisted =
                    notes.wantedFrom(watch.startLedger()).below(row == null ? Long.MAX_VALUE : row.firstLedger());
            Stream.of(
                            Optional.ofNullable(row)
                                    .flatMap(known -> known.coverage().words(now)),
                            notes.needs(
                                    row == null
                                            ? unlisted
                                            : unlisted.plus(row.coverage().missing())),
                            notes.retention(watch.startLedger()))
                    .flatMap(Optional::stream)
                    .forEach(
                            note -> out().println("note  history of " + watch.source() + ": " + redactor.redact(note)));
        }
    }

    /** Gives the ledgers that the RPC holds, if it answers. */
    private Optional<LedgerWindow> chain(Config config, Catalog catalog, ToolContext tools) {
        List<LedgerWindow> windows = new ArrayList<>();
        for (RpcPool one : tools.rpc.each()) {
            check("RPC " + one.inUse(), "Check STELLAR_RPC_URL and NETWORK.", () -> {
                LedgerWindow window = one.survey();
                windows.add(window);
                return "serves " + config.get(RpcSettings.NETWORK).label() + ", ledgers " + window;
            });
            ProtocolWatch.warning(one.protocol()).ifPresent(warning -> warn("RPC " + one.inUse(), warning));
        }
        for (Watch watch : windows.isEmpty() ? List.<Watch>of() : catalog.watches()) {
            check(
                    "contract " + watch.source(),
                    "Check the id and NETWORK. After a Testnet reset, a contract must be deployed again.",
                    () -> watch.scope() instanceof Scope.Movements
                                    || watch.scope().listed().isEmpty()
                            ? watch.scope().describe()
                            : deployed(new ContractReader(tools.rpc), watch));
        }
        return windows.stream().reduce(LedgerWindow::spanning);
    }

    private static String deployed(ContractReader chain, Watch watch) {
        List<String> absent =
                chain.undeployed(watch.scope().listed().stream().sorted().toList());
        if (!absent.isEmpty()) {
            throw new OperatorError("this network has no contract " + absent.get(0)
                    + (absent.size() == 1 ? "" : ", nor " + (absent.size() - 1) + " more"));
        }
        return watch.contractId() == null
                ? Text.count(watch.scope().listed().size(), "contract") + " deployed"
                : "deployed";
    }

    private static String database(Config config, ToolContext tools) {
        Path file = Databases.sqliteFile(config).toAbsolutePath();
        if (StorageSettings.postgres(config).isEmpty()) {
            Path nearest = Stream.iterate(file, Objects::nonNull, Path::getParent)
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow();
            if (!Files.isWritable(nearest) || !(nearest.equals(file) || Files.isDirectory(nearest))) {
                throw new OperatorError("cannot write to " + nearest);
            }
        }
        if (Databases.awaitsMigration(config)) {
            return "ready; the next `./relay run` creates or upgrades the tables";
        }
        if (!OpsSettings.servesOnly(config)) {
            tools.database().transaction(sql -> {
                ControlTable.lock(sql);
                return true;
            });
        }
        return tools.database().name() + ", " + Text.count(new DeadLetters(tools.database()).count(), "dead letter");
    }

    private void telegram(Config config, Catalog catalog, ToolContext tools) {
        BotRights rights = new BotRights(
                tools.definitions.senders().get(TelegramSender.class).api());
        if (!check(
                "bot token",
                "Copy BOT_TOKEN again from @BotFather, and check that Telegram can be reached.",
                rights::name)) {
            return;
        }
        if (config.get(Bot.COMMANDS)) {
            check("bot commands", "Call the Bot API's deleteWebhook, or set BOT_COMMANDS=false.", rights::updates);
        }
        catalog.destinations().stream()
                .filter(destination -> destination.sender() instanceof TelegramSender)
                .forEach(chat -> check(
                        chat.toString(),
                        "Check the id, and add the bot to the chat; in a channel, as an administrator who may post.",
                        () -> rights.in(TelegramSender.chatId(chat.address()))));
    }
}
