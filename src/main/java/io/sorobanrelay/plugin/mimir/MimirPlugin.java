package io.sorobanrelay.plugin.mimir;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sorobanrelay.app.Plugin;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.definition.file.CatalogBuilder;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.plugin.mimir.report.ReplayCommand;
import io.sorobanrelay.plugin.mimir.report.ScanCommand;
import io.sorobanrelay.serve.http.HttpSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.Service;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/** The Mimir bot: two watches, alerts made from its settings, and the take-over of its files. */
public final class MimirPlugin implements Plugin {
    /** By the identity of a service's settings, so that each service keeps its one filter through edits of the definitions. */
    private final LoadingCache<Config, ChatFilter> filters = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakKeys()
            .build(config -> new ChatFilter(config.list(MimirSettings.CATEGORIES)));

    /** One of the two, with the settings that are its own. */
    private record Contract(BuiltIn builtIn, Setting<List<String>> chats, Setting<Boolean> announced) {
        Setting<String> id() {
            return requireNonNull(builtIn.id());
        }
    }

    private static List<Contract> contracts() {
        BuiltIn market = new BuiltIn("mimir-market", MimirSettings.MARKET_CONTRACT_ID);
        BuiltIn squad = new BuiltIn("mimir-squad", MimirSettings.SQUAD_CONTRACT_ID);
        return List.of(
                new Contract(market, MimirSettings.MARKET_CHATS, MimirSettings.NOTIFY_MARKET),
                new Contract(squad, MimirSettings.SQUAD_CHATS, MimirSettings.NOTIFY_SQUAD));
    }

    @Override
    public SettingGroup settings() {
        return MimirSettings.GROUP.implying(config -> {
            if (!isNamed(config) || lacksChat(config)) {
                return Set.of();
            }
            // While it posts what the bot would, the two refuse each other.
            return config.get(TelegramSettings.NOTIFY_ENABLED)
                    ? Set.of(Trait.STRICT_HEALTH, Trait.HOLDS_LOCK_FILE)
                    : Set.of(Trait.STRICT_HEALTH);
        });
    }

    private static boolean isNamed(Config config) {
        return contracts().stream().map(Contract::id).anyMatch(config::isSet);
    }

    private static boolean lacksChat(Config config) {
        return config.get(TelegramSettings.NOTIFY_ENABLED)
                && !config.isSet(TelegramSettings.CHATS)
                && contracts().stream().map(Contract::chats).noneMatch(config::isSet);
    }

    @Override
    public List<BuiltIn> builtIns() {
        return contracts().stream().map(Contract::builtIn).toList();
    }

    @Override
    public void addTo(CatalogBuilder catalog) {
        Config config = catalog.config();
        // The template ships Mimir's ids, and must also serve people who came for something else.
        if (catalog.isForService() && isNamed(config) && lacksChat(config) && catalog.namesMoreThan(builtIns())) {
            catalog.note(
                    "Mimir is off: it needs BOT_TOKEN and TELEGRAM_CHAT_ID, or NOTIFY_ENABLED=false to store its events only");
            return;
        }
        for (Contract contract : contracts()) {
            Setting<List<String>> chats = config.isSet(contract.chats()) ? contract.chats() : TelegramSettings.CHATS;
            boolean announced = config.get(contract.announced()) && config.get(TelegramSettings.NOTIFY_ENABLED);
            boolean posts = announced && config.isSet(contract.id()) && !OpsSettings.servesOnly(config);
            if (posts && !config.isSet(TelegramSettings.BOT_TOKEN)) {
                catalog.refuse(TelegramSender.NO_TOKEN);
            }
            if (posts && config.list(chats).isEmpty() && !config.isInvalid(chats)) {
                catalog.refuse("TELEGRAM_CHAT_ID is required: the chat or channel to announce in");
            }
            catalog.add(contract.builtIn(), CatalogBuilder.Start.RECENT, config.list(chats), announced)
                    .ifPresent(watch -> catalog.narrow(watch, filters.get(config)));
        }
    }

    private List<Watch> own(Catalog catalog) {
        return builtIns().stream()
                .flatMap(builtIn -> catalog.find(builtIn.name()).stream())
                .toList();
    }

    @Override
    public void install(Service service) {
        Config config = service.config();
        service.startup().add((transaction, tip) -> {
            Catalog catalog = service.catalog().get();
            Runnable afterwards = new MimirImport(config, catalog, own(catalog), service.ops()).adopt(transaction, tip);
            filters.get(config).skipThrough(MimirTables.toldThrough(transaction));
            return afterwards;
        });
        // Nothing probes a demo or a drill.
        if (!own(service.catalog().get()).isEmpty()
                && config.has(Trait.PUBLIC_API)
                && !config.get(RpcSettings.NETWORK).equals(Network.MOCK)) {
            warnOfSharing(config);
        }
    }

    /** What the bot's and the mirror's probes lose when the two share one server. */
    private static void warnOfSharing(Config config) {
        Logger log = LoggerFactory.getLogger(MimirPlugin.class);
        log.warn(
                "Mimir and the mirror are both on, so /health is a 503 while Telegram or the RPC fails. Point a liveness probe at /livez, or such a fault restarts the API.");
        int botPort = config.find(HttpSettings.HEALTH_PORT)
                .or(() -> config.find(HttpSettings.PORT))
                .orElse(HttpSettings.PROBE_PORT);
        if (botPort != 0
                && botPort != HttpSettings.binding(config).orElseThrow().port()) {
            log.warn(
                    "Mimir and the mirror share one server, so nothing listens on HEALTH_PORT ({}). Point the bot's probe at PORT.",
                    botPort);
        }
    }

    @Override
    public void beforeFirstBackfill(Config config) {
        Path file = MimirSettings.CURSOR_FILE.in(config);
        if (Files.exists(file)) {
            throw new OperatorError("the service has yet to take over " + file + "; start `./relay run` once first");
        }
    }

    /** The bot's cursor file is from before the reset, so it must not place the contract again. */
    @Override
    public void afterReset(Sql transaction, String contractId) {
        transaction.write(MimirTables.markAdopted());
        transaction.write(MimirTables.forget(contractId));
    }

    /** With the pid, this is the bot's own lock file. The bot takes no OS lock, and goes by that pid. */
    @Override
    public void addToLock(ObjectNode owner, Instant now) {
        owner.put("version", 1)
                .put("hostname", Host.NAME)
                .put("acquiredAt", Text.iso(now))
                .put("osLock", true);
    }

    @Override
    public boolean isLockHeld(JsonNode owner) {
        long pid = owner.path("pid").asLong();
        // A relay's pid says nothing once its OS lock is gone: the number may have been reused.
        return !owner.path("osLock").asBoolean()
                && pid > 0
                && pid != ProcessHandle.current().pid()
                && ProcessHandle.of(pid).isPresent();
    }

    @Override
    public void addCommands(CommandLine relay) {
        relay.addSubcommand(ScanCommand.class).addSubcommand(ReplayCommand.class);
        requireNonNull(relay.getSubcommands().get("cursor"))
                .addSubcommand(CursorBackupCommand.class)
                .addSubcommand(CursorRestoreCommand.class)
                .addSubcommand(SeedCommand.class);
    }

    @Override
    public Optional<Scenario> demo(MockChain chain, boolean malformed) {
        MimirScenario mimir = new MimirScenario(MimirSettings.MOCK_MARKET, MimirSettings.MOCK_SQUAD);
        chain.storage().deploy(mimir.market(), MimirScenario::laterClaim);
        Map<String, String> settings = new HashMap<>(mimir.settings());
        settings.put("TELEGRAM_CHAT_ID", "@mimir_demo");
        return Optional.of(new Scenario(
                settings,
                Map.of(),
                mimir.ledgers(malformed),
                Map.of(),
                MimirScenario.ANNOUNCEMENTS,
                (step, time) -> mimir.later(step)));
    }

    @Override
    public Map<String, String> mock(Config profile, MockChain chain, boolean malformed) {
        MimirScenario mimir = new MimirScenario(
                profile.get(MimirSettings.MARKET_CONTRACT_ID), profile.get(MimirSettings.SQUAD_CONTRACT_ID));
        mimir.ledgers(malformed).forEach(chain::close);
        return mimir.settings();
    }
}
