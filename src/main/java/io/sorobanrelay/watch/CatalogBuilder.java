package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Urls;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.Webhook;
import io.sorobanrelay.delivery.webhook.WebhookSettings;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.ops.OpsSettings;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.store.StorageSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Works out, from the settings and CONTRACTS_DIR, which contracts are followed and where their events go. */
final class CatalogBuilder {
    private record MimirContract(
            String source, Setting<String> id, Setting<List<String>> chats, Setting<Boolean> announced) {}

    private static final List<MimirContract> MIMIR = List.of(
            new MimirContract(
                    "market",
                    RpcSettings.MARKET_CONTRACT_ID,
                    TelegramSettings.MARKET_CHATS,
                    TelegramSettings.NOTIFY_MARKET),
            new MimirContract(
                    "squad",
                    RpcSettings.SQUAD_CONTRACT_ID,
                    TelegramSettings.SQUAD_CHATS,
                    TelegramSettings.NOTIFY_SQUAD));

    /** Their contracts are named by settings, and their files only change the definition. */
    private static final Set<String> BY_SETTING = Set.of("mimir-market", "mimir-squad", "tricklepay-stream");

    private final Config config;
    private final DefinitionFolder folder;
    private final boolean sends;
    private final Map<String, Watch> contracts = new LinkedHashMap<>();
    private final Map<Destination, Webhook> webhooks = new HashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> problems = new LinkedHashSet<>();

    CatalogBuilder(Config config, DefinitionFolder folder) {
        this.config = config;
        this.folder = folder;
        this.sends = !OpsSettings.servesOnly(config);
    }

    Catalog build(boolean forService) {
        if (!forService && !folder.problems().isEmpty()) {
            config.check(List.of(), folder.problems());
        }
        notes.addAll(folder.notes());
        problems.addAll(folder.problems());
        if (config.isSet(WebhookSettings.URL) && !config.isSet(WebhookSettings.SECRET)) {
            problems.add(
                    "WEBHOOK_SECRET is required with WEBHOOK_URL: make one with `echo whsec_$(openssl rand -base64 32)`");
        }
        List<DefinitionFile> own = folder.files().stream()
                .filter(file -> file.id() != null
                        && !BY_SETTING.contains(file.definition().name()))
                .toList();
        boolean others = config.isSet(RpcSettings.WATCH_CONTRACT_IDS)
                || config.isSet(RpcSettings.STREAM_CONTRACT_ID)
                || !own.isEmpty()
                || !folder.problems().isEmpty();
        boolean mimir = MIMIR.stream().anyMatch(contract -> config.isSet(contract.id()));
        boolean mimirChat = config.isSet(TelegramSettings.CHATS)
                || MIMIR.stream().anyMatch(contract -> config.isSet(contract.chats()));
        // The template ships Mimir's ids, and must also serve people who came for something else.
        if (forService && mimir && others && !mimirChat && config.get(TelegramSettings.NOTIFY_ENABLED)) {
            notes.add(
                    "Mimir is off: it needs BOT_TOKEN and TELEGRAM_CHAT_ID, or NOTIFY_ENABLED=false to store its events only");
        } else {
            MIMIR.forEach(this::addMimir);
        }
        config.find(RpcSettings.STREAM_CONTRACT_ID)
                .ifPresent(id -> addBuiltIn(
                        id,
                        "stream",
                        Watch.Role.STREAM,
                        "tricklepay-stream",
                        config.list(TelegramSettings.STREAM_CHATS),
                        true));
        own.forEach(file ->
                add(requireNonNull(file.id()), file.definition().name(), Watch.Role.OTHER, file, List.of(), true));
        config.list(RpcSettings.WATCH_CONTRACT_IDS).stream()
                .filter(id -> !contracts.containsKey(id))
                .forEach(id -> add(id, id, Watch.Role.OTHER, bare(Schema.none(id)), List.of(), true));
        if (contracts.isEmpty() && !mimir && !others) {
            problems.add(
                    "there is nothing to watch: set MARKET_CONTRACT_ID, SQUAD_CONTRACT_ID, STREAM_CONTRACT_ID or WATCH_CONTRACT_IDS in the environment or in a .env in the working directory (see .env.example), or put a definition in "
                            + StorageSettings.contractsDir(config));
        }
        return new Catalog(
                List.copyOf(contracts.values()), Map.copyOf(webhooks), List.copyOf(notes), List.copyOf(problems));
    }

    private void addMimir(MimirContract mimir) {
        Setting<List<String>> chats = config.isSet(mimir.chats()) ? mimir.chats() : TelegramSettings.CHATS;
        boolean announced = config.get(mimir.announced());
        if (config.isSet(mimir.id()) && sends && announced && config.get(TelegramSettings.NOTIFY_ENABLED)) {
            requireToken();
            if (config.list(chats).isEmpty() && !config.isInvalid(chats)) {
                problems.add("TELEGRAM_CHAT_ID is required: the chat or channel to announce in");
            }
        }
        config.find(mimir.id())
                .ifPresent(id -> addBuiltIn(
                        id,
                        mimir.source(),
                        Watch.Role.MIMIR,
                        "mimir-" + mimir.source(),
                        config.list(chats),
                        announced));
    }

    private void addBuiltIn(
            String id, String source, Watch.Role role, String name, List<String> chats, boolean announced) {
        DefinitionFile file = folder.named(name).orElseGet(() -> bare(Schema.builtIn(name)));
        if (file.id() != null && !file.id().equals(id)) {
            problems.add(file.path() + ": its id is not " + source.toUpperCase(Locale.ROOT)
                    + "_CONTRACT_ID; remove it, or give the file another name and `extends: " + name + "`");
        }
        add(id, source, role, file, chats, announced);
    }

    private static DefinitionFile bare(Schema definition) {
        return new DefinitionFile(Path.of(definition.name()), definition, null, null, List.of(), List.of());
    }

    private void add(
            String id, String source, Watch.Role role, DefinitionFile file, List<String> chats, boolean announced) {
        Set<Destination> all =
                new LinkedHashSet<>(chats.stream().map(Destination::chat).toList());
        all.addAll(file.destinations());
        Stream.concat(
                        file.webhooks().stream(),
                        config
                                .find(WebhookSettings.URL)
                                .flatMap(url ->
                                        config.find(WebhookSettings.SECRET).map(secret -> new Webhook(url, secret)))
                                .stream())
                .filter(this::admit)
                .forEach(webhook -> all.add(webhook.destination()));
        boolean telegram = announced && config.get(TelegramSettings.NOTIFY_ENABLED);
        List<Destination> active = all.stream()
                .filter(destination -> telegram || !destination.isChat())
                .toList();
        if (sends && active.stream().anyMatch(Destination::isChat)) {
            requireToken();
        }
        long common = role == Watch.Role.MIMIR ? 0 : config.get(RpcSettings.START_LEDGER);
        Long start = file.startLedger() == null && common > 0 ? Long.valueOf(common) : file.startLedger();
        contracts.values().stream()
                .filter(other -> other.id().equals(id) || other.source().equalsIgnoreCase(source))
                .forEach(other -> problems.add((folder.files().contains(file) ? file.path() + ": " : "")
                        + other.definition().name() + " and "
                        + file.definition().name() + " have the same "
                        + (other.id().equals(id) ? "contract id" : "name")
                        + folder.named(other.definition().name())
                                .map(its -> "; see " + its.path())
                                .orElse("")));
        contracts.putIfAbsent(id, new Watch(id, source, role, file.definition(), List.copyOf(all), active, start));
    }

    private boolean admit(Webhook webhook) {
        if (config.isMock() && !new HttpSettings.Binding(Urls.host(webhook.url()), 0).isLoopback()) {
            notes.add("the mock profile sends nothing to the " + webhook.destination() + ", as it is not on loopback");
            return false;
        }
        if (!webhook.equals(webhooks.computeIfAbsent(webhook.destination(), key -> webhook))) {
            problems.add("the " + webhook.destination() + " is given with two different secrets");
        }
        return true;
    }

    private void requireToken() {
        if (!config.isSet(TelegramSettings.BOT_TOKEN)) {
            problems.add(
                    "BOT_TOKEN is required: the token from @BotFather (or set NOTIFY_ENABLED=false to store events only)");
        }
    }
}
