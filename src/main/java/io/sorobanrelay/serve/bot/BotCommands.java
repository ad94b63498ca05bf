package io.sorobanrelay.serve.bot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.rpc.Explorer;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.delivery.telegram.ChatUpdate;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.Redactor;
import io.sorobanrelay.platform.store.StorageSettings;
import io.sorobanrelay.serve.status.Controls;
import io.sorobanrelay.serve.status.Diagnostics;
import io.sorobanrelay.serve.status.Health;
import io.sorobanrelay.serve.status.StatusText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one list of commands, from which come their handlers, the help and Telegram's menu. */
public final class BotCommands {
    private static final int AUDIT_TAIL = 10;
    private static final String NO_LOG = "No log is kept: LOG_BUFFER_LINES is 0.";
    private static final String PAUSED = "Polling is paused. Queued messages are still sent. ";
    private static final String RESUMED = "Polling has resumed from the stored cursors.";
    private static final String ABOUT =
            "I follow Soroban contracts on Stellar and announce their events. I only read: I hold no keys and sign nothing.";

    private final List<Entry> entries = new ArrayList<>();
    private final Config config;
    private final Supplier<Catalog> catalogs;

    enum Access {
        ANYONE,
        ALLOWED_CHATS,
        FOLLOWERS,
        OPERATOR
    }

    /**
     * @param description empty to leave it out of the help and the menu
     * @param handler from the words after the command to the reply, in Telegram HTML
     */
    record Entry(String name, Access access, String description, BiFunction<ChatUpdate, String, String> handler) {}

    public BotCommands(
            Config config,
            Supplier<Catalog> catalogs,
            Controls controls,
            Diagnostics diagnostics,
            FollowCommands follows,
            Ops ops) {
        this.config = config;
        this.catalogs = catalogs;
        StatusText text = diagnostics.text();
        BiFunction<Viewer, Function<Health.Checkup, String>, String> report = (viewer, form) -> {
            String whole = form.apply(diagnostics.health().check(viewer));
            return TelegramHtml.escape(viewer.isOperator() ? whole : Redactor.withoutDatabaseText(whole));
        };
        UnaryOperator<String> audit =
                words -> TelegramHtml.pre(ops.audit().report().toText(AUDIT_TAIL));
        UnaryOperator<String> export = words -> TelegramHtml.pre(
                diagnostics.report(Viewer.operator(catalogs.get())).orElse(NO_LOG));
        String until = StorageSettings.postgres(config).isEmpty()
                ? "/resume or a restart ends the pause."
                : "It holds for every replica and through restarts, until /resume.";
        UnaryOperator<String> pause = words -> controls.pause() ? PAUSED + until : "Polling is already paused.";
        UnaryOperator<String> resume = words -> controls.resume() ? RESUMED : "Polling is already running.";
        add("start", Access.ANYONE, "What this bot is", words -> help());
        add("help", Access.ANYONE, "The list of commands", words -> help());
        addReport(
                "status",
                "Ledgers, cursors, counters and the last error",
                (viewer, words) -> report.apply(viewer, text::status));
        addReport(
                "health",
                "Whether all is well, and if not, why",
                (viewer, words) -> report.apply(viewer, text::health));
        addReport("contracts", "The contracts that are followed", (viewer, words) -> contracts(viewer.catalog()));
        addReport(
                "preview",
                "A sample announcement; add a contract's name",
                (viewer, words) -> preview(viewer.catalog(), words));
        if (follows.isOn()) {
            entries.add(new Entry(
                    "follow", Access.FOLLOWERS, "Hear of an address, or of contract:subject", follows::follow));
            entries.add(new Entry("following", Access.FOLLOWERS, "What this chat follows", follows::list));
            entries.add(new Entry("unfollow", Access.FOLLOWERS, "End one follow, or all", follows::unfollow));
        }
        add("audit", Access.OPERATOR, "Operator only: recent failures and skips", audit);
        add("export", Access.OPERATOR, "", export);
        add("pause", Access.OPERATOR, "Operator only: stop polling", pause);
        add("resume", Access.OPERATOR, "Operator only: poll again now", resume);
    }

    private void add(String name, Access access, String description, UnaryOperator<String> handler) {
        entries.add(new Entry(name, access, description, (update, words) -> handler.apply(words)));
    }

    private void addReport(String name, String description, BiFunction<Viewer, String, String> handler) {
        entries.add(new Entry(
                name, Access.ALLOWED_CHATS, description, (update, words) -> handler.apply(viewer(update), words)));
    }

    /** Anyone on Telegram can write to a bot. So without ALLOWED_CHAT_IDS, a chat learns of a private definition only if it hears that definition already. */
    private Viewer viewer(ChatUpdate update) {
        Catalog catalog = catalogs.get();
        if (config.isSet(Bot.ALLOWED_CHATS)
                || config.find(Bot.OPERATOR).filter(update.chatId()::equals).isPresent()) {
            return Viewer.operator(catalog);
        }
        return Viewer.strangerKnowing(
                catalog,
                watch -> catalog.alerting(watch.key()).audience().stream()
                        .anyMatch(to -> to.sender() instanceof TelegramSender
                                && update.isIn(TelegramSender.chatId(to.address()))));
    }

    Optional<Entry> find(String name) {
        return entries.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public JsonNode menu() {
        ArrayNode menu = Json.array();
        listed().forEach(
                        entry -> menu.addObject().put("command", entry.name()).put("description", entry.description()));
        return menu;
    }

    private Stream<Entry> listed() {
        return entries.stream()
                .filter(entry -> !entry.description().isEmpty()
                        && (entry.access() != Access.OPERATOR || config.isSet(Bot.OPERATOR)));
    }

    private String help() {
        return ABOUT + "\n"
                + listed().map(entry -> "\n/" + entry.name() + " — " + TelegramHtml.escape(entry.description()))
                        .collect(Collectors.joining());
    }

    private String contracts(Catalog catalog) {
        Explorer explorer = RpcSettings.explorer(config);
        return catalog.watches().stream()
                .map(contract -> (contract.source().equals(contract.key())
                                ? ""
                                : "<b>" + TelegramHtml.escape(contract.schema().name()) + "</b>\n")
                        + (contract.contractId() == null
                                ? TelegramHtml.escape(contract.scope().describe())
                                : "<code>" + contract.key() + "</code> · <a href=\""
                                        + TelegramHtml.escape(explorer.address(contract.key())) + "\">explorer</a>"))
                .collect(Collectors.joining("\n\n"));
    }

    private String preview(Catalog catalog, String name) {
        MessageRenderer renderer = new MessageRenderer(config);
        return (name.isEmpty() ? catalog.watches().stream() : catalog.find(name).stream())
                .flatMap(contract -> renderer.sample(catalog.alerting(contract.key())).stream())
                .findFirst()
                .map(sample -> "<i>A preview, with made-up values:</i>\n\n" + sample)
                .orElse("No contract of that name has announcements. /contracts lists the names.");
    }
}
