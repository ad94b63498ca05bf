package io.sorobanrelay.definition.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Category;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.QueryInputs;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out, from the settings and CONTRACTS_DIR, which contracts are followed and where their events go. */
public final class CatalogBuilder {
    /** Where a watch with no position and no {@code startLedger} begins. */
    public enum Start {
        /** START_LOOKBACK_LEDGERS behind the tip. */
        RECENT,
        /** At INDEXER_START_LEDGER if that is set. */
        CONFIGURED_OR_RECENT,
        CONFIGURED_OR_TIP
    }

    private final Definitions definitions;
    private final Config config;
    /** By name in lower case, like {@code bySource}. */
    private final Map<String, DefinitionFile> files = new LinkedHashMap<>();

    private final Map<String, Watch> bySource = new HashMap<>();
    private final boolean forService;
    private final Map<String, Watch> watches = new LinkedHashMap<>();
    private final Map<String, Alerting> alertings = new HashMap<>();
    private final List<Watch> leads = new ArrayList<>();
    private final List<Destination> used = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> problems;
    private final boolean hasBadFiles;

    /** @param mistakes of the files that are not among these */
    CatalogBuilder(Definitions definitions, Collection<DefinitionFile> all, List<String> mistakes, boolean forService) {
        this.definitions = definitions;
        this.config = definitions.config();
        this.forService = forService;
        this.problems = new LinkedHashSet<>(mistakes);
        this.hasBadFiles = !mistakes.isEmpty();
        for (DefinitionFile file : all) {
            DefinitionFile other =
                    files.putIfAbsent(file.name().toLowerCase(Locale.ROOT), file.following(definitions.lists()));
            if (other != null) {
                problems.add(file.path() + ": it and " + other.path() + " are both named " + file.name());
            }
        }
    }

    /** It changes nothing outside itself, so it can be tried. */
    Catalog build() {
        definitions.parts().forEach(part -> part.addTo(this));
        List<DefinitionFile> own = ownFiles();
        own.forEach(file ->
                add(requireNonNull(file.scope()), file.name(), file, Start.CONFIGURED_OR_RECENT, List.of(), true));
        List<Scope> groups = own.stream()
                .map(DefinitionFile::scope)
                .filter(scope -> scope instanceof Scope.Contracts)
                .toList();
        for (String id : config.list(WatchSettings.WATCH_CONTRACT_IDS)) {
            if (!watches.containsKey(id)
                    && groups.stream().noneMatch(group -> group.listed().contains(id))) {
                DefinitionFile none = DefinitionFile.standingFor(new Alerting(Schema.none(id), Map.of()));
                add(new Scope.Contract(id), id, none, Start.CONFIGURED_OR_RECENT, List.of(), true);
            }
        }
        if (!namesMoreThan(List.of())) {
            String settings = idSettings(List.of()).map(Setting::name).collect(Collectors.joining(", "));
            problems.add("there is nothing to watch: set " + settings + (settings.isEmpty() ? "" : " or ")
                    + "WATCH_CONTRACT_IDS in the environment or in a .env in the working directory (see .env.example), or put a definition in "
                    + WatchSettings.CONTRACTS_DIR.in(config));
        }

        definitions.senders().all().forEach(sender -> problems.addAll(sender.problems(usedOf(sender))));
        own.forEach(this::checkDiscovery);
        own.forEach(this::checkManagedContracts);
        Catalog known = new Catalog(watches, alertings, List.of(), List.of(), List.of(), List.of(), 0);
        watches.values()
                .forEach(watch -> new QueryInputs(known)
                        .problems(watch)
                        .forEach(problem -> problems.add(named(watch.schema().name())
                                        .map(file -> file.path() + ": ")
                                        .orElse("")
                                + problem)));
        return new Catalog(watches, alertings, leads, List.copyOf(notes), List.copyOf(problems), List.of(), 0);
    }

    /** Once what was built is to be in force. */
    void useDestinations() {
        definitions.senders().all().forEach(sender -> sender.use(usedOf(sender)));
    }

    private List<Destination> usedOf(Sender sender) {
        return used.stream().filter(one -> one.sender().equals(sender)).toList();
    }

    private void checkManagedContracts(DefinitionFile file) {
        if (file.scope() instanceof Scope.Contracts group
                && !file.lists().followed().isEmpty()) {
            group.listed().stream()
                    .filter(address -> !address.startsWith("C"))
                    .findAny()
                    .ifPresent(account -> problems.add(file.path() + ": a managed list under `ids` holds " + account
                            + ", which is not a contract; follow accounts with `wallets`"));
        }
    }

    private void checkDiscovery(DefinitionFile file) {
        Scope.Discovery discovery = requireNonNull(file.scope()).discovery();
        if (discovery == null) {
            return;
        }
        Catalog known = new Catalog(watches, alertings, List.of(), List.of(), List.of(), List.of(), 0);
        Schema factory = known.find(discovery.contract()).map(Watch::schema).orElse(null);
        EventSchema event = factory == null ? null : factory.events().get(discovery.event());
        String start = file.path() + ": discover names ";
        if (factory == null) {
            problems.add(start + "the definition " + Text.brief(discovery.contract(), 64)
                    + ", but nothing of that name is followed."
                    + " Give the factory a file of its own, with that name and its `id`");
        } else if (event == null) {
            problems.add(start + "the event " + Text.brief(discovery.event(), 64) + ", but " + factory.name() + " has "
                    + (factory.events().isEmpty()
                            ? "none"
                            : String.join(", ", factory.events().keySet())));
        } else {
            List<String> fields = event.ownFields().stream()
                    .filter(field -> holdsAddresses(field.type()))
                    .map(Field::name)
                    .toList();
            if (!fields.contains(discovery.field())) {
                problems.add(start + "the field " + Text.brief(discovery.field(), 64) + ", but the addresses in "
                        + event.name() + " are " + (fields.isEmpty() ? "none" : String.join(", ", fields)));
            }
            file.alerting().schema().kept().stream()
                    .filter(kept -> !KeptFields.fits(kept, event, discovery.field()))
                    .forEach(
                            kept -> problems.add(
                                    file.path() + ": it keeps " + kept.name() + ", but the version of " + factory.name()
                                            + " that is in force does not have that field as its file does. Mend that file first"));
        }
    }

    private static boolean holdsAddresses(FieldType type) {
        return (type.structure() instanceof Structure.Items list ? list.type() : type)
                .wire()
                .matches("address|any");
    }

    private Optional<DefinitionFile> named(String name) {
        return Optional.ofNullable(files.get(name.toLowerCase(Locale.ROOT)));
    }

    public Config config() {
        return config;
    }

    /** False for a tool, which sees every contract that the settings name. */
    public boolean isForService() {
        return forService;
    }

    /** Whether the settings or the folder name anything but these built-ins' contracts, validly or not. */
    public boolean namesMoreThan(List<BuiltIn> these) {
        return config.isSet(WatchSettings.WATCH_CONTRACT_IDS)
                || idSettings(these).anyMatch(config::isSet)
                || !ownFiles().isEmpty()
                || hasBadFiles;
    }

    private Stream<Setting<String>> idSettings(List<BuiltIn> except) {
        return definitions.builtIns().stream()
                .filter(one -> !except.contains(one))
                .flatMap(one -> Stream.ofNullable(one.id()));
    }

    private List<DefinitionFile> ownFiles() {
        return files.values().stream()
                .filter(file -> file.scope() != null
                        && definitions.builtIn(file.name()).map(BuiltIn::id).isEmpty())
                .toList();
    }

    public void note(String line) {
        notes.add(line);
    }

    public void refuse(String problem) {
        problems.add(problem);
    }

    /**
     * Watches the contract that a built-in's setting names, if it is set.
     *
     * @param chats which hear of it besides the destinations of a file that changes the built-in
     * @param inChats false to keep its events from every chat
     */
    public Optional<Watch> add(BuiltIn builtIn, Start start, List<String> chats, boolean inChats) {
        Setting<String> setting = requireNonNull(builtIn.id());
        String name = builtIn.name();
        return config.find(setting).map(id -> {
            DefinitionFile file = named(name).orElseGet(() -> DefinitionFile.standingFor(builtIn.alerting()));
            Scope scope = new Scope.Contract(id);
            if (file.scope() != null && !scope.equals(file.scope())) {
                problems.add(file.path() + ": its id is not " + setting.name()
                        + "; remove it, or give the file another name and `extends: " + name + "`");
            }
            return add(scope, builtIn.source(), file, start, chats, inChats);
        });
    }

    /** Narrows what chats hear of a watch, and has it log each event that it passes over. */
    public void narrow(Watch watch, Category category) {
        alertings.computeIfPresent(watch.key(), (id, old) -> old.narrowed(category));
    }

    /** Makes the service's single figures of lag this watch's. */
    public void lead(Watch watch) {
        leads.add(watch);
    }

    private Watch add(
            Scope scope, String source, DefinitionFile file, Start start, List<String> chats, boolean inChats) {
        String id = scope.key(source);
        Watch other = watches.getOrDefault(id, bySource.get(source.toLowerCase(Locale.ROOT)));
        if (other != null) {
            problems.add((named(file.name()).isPresent() ? file.path() + ": " : "")
                    + other.schema().name() + " and " + file.name()
                    + " have the same " + (other.key().equals(id) ? "contract id" : "name")
                    + named(other.schema().name())
                            .map(its -> "; see " + its.path())
                            .orElse(""));
        }
        Senders senders = definitions.senders();
        List<Destination> everywhere = senders.all().stream()
                .flatMap(sender -> sender.forEveryWatch().stream())
                .toList();
        Predicate<Destination> admitted = one -> inChats || !one.isChat();
        Alerting alerting = file.alerting()
                .inService(
                        chats.stream()
                                .map(chat -> new Destination(senders.get(TelegramSender.class), chat))
                                .toList(),
                        everywhere,
                        admitted,
                        id);
        // With its repeats, since two entries can give one address different secrets.
        used.addAll(Stream.of(alerting.configured(), file.alerting().configured(), everywhere)
                .flatMap(List::stream)
                .filter(admitted)
                .toList());
        used.addAll(file.alerting().sinks());
        alertings.putIfAbsent(id, alerting);

        long common = start == Start.RECENT ? 0 : config.get(WatchSettings.START_LEDGER);
        Long ledger = file.startLedger() == null && common > 0 ? Long.valueOf(common) : file.startLedger();
        boolean isPublic = requireNonNullElse(
                file.isPublic(), !(scope instanceof Scope.Movements) && !config.isSet(WatchSettings.API_TOKENS));
        Watch watch = watches.computeIfAbsent(
                id,
                any -> new Watch(
                        id,
                        source,
                        scope,
                        alerting.schema(),
                        ledger,
                        start == Start.CONFIGURED_OR_TIP,
                        file.tables(),
                        isPublic,
                        file.lists()));
        bySource.putIfAbsent(source.toLowerCase(Locale.ROOT), watch);
        return watch;
    }
}
