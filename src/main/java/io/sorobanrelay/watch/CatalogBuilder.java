package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Category;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private final DefinitionFolder folder;
    private final boolean forService;
    private final Map<String, Watch> watches = new LinkedHashMap<>();
    private final Map<String, Alert> alerts = new HashMap<>();
    private final List<Watch> leads = new ArrayList<>();
    private final List<Destination> used = new ArrayList<>();
    private final Set<String> notes;
    private final Set<String> problems;

    CatalogBuilder(DefinitionFolder folder, boolean forService) {
        this.definitions = folder.definitions();
        this.config = definitions.config();
        this.folder = folder;
        this.forService = forService;
        this.notes = new LinkedHashSet<>(folder.notes());
        this.problems = new LinkedHashSet<>(folder.problems());
    }

    Catalog build() {
        definitions.parts().forEach(part -> part.addTo(this));
        ownFiles()
                .forEach(file ->
                        add(requireNonNull(file.id()), file.name(), file, Start.CONFIGURED_OR_RECENT, List.of(), true));
        for (String id : config.list(WatchSettings.WATCH_CONTRACT_IDS)) {
            if (!watches.containsKey(id)) {
                DefinitionFile none = DefinitionFile.standingFor(new Alert(Schema.none(id), Map.of()));
                add(id, id, none, Start.CONFIGURED_OR_RECENT, List.of(), true);
            }
        }
        if (!namesMoreThan(List.of())) {
            String settings = idSettings(List.of()).map(Setting::name).collect(Collectors.joining(", "));
            problems.add("there is nothing to watch: set " + settings + (settings.isEmpty() ? "" : " or ")
                    + "WATCH_CONTRACT_IDS in the environment or in a .env in the working directory (see .env.example), or put a definition in "
                    + WatchSettings.CONTRACTS_DIR.in(config));
        }

        for (Sender sender : definitions.senders().all()) {
            problems.addAll(sender.use(
                    used.stream().filter(one -> one.sender().equals(sender)).toList()));
        }
        List<Watch> all = List.copyOf(watches.values());
        return new Catalog(all, alerts, leads.isEmpty() ? all : leads, List.copyOf(notes), List.copyOf(problems));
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
                || !folder.problems().isEmpty();
    }

    private Stream<Setting<String>> idSettings(List<BuiltIn> except) {
        return definitions.builtIns().stream()
                .filter(one -> !except.contains(one))
                .flatMap(one -> Stream.ofNullable(one.id()));
    }

    private List<DefinitionFile> ownFiles() {
        return folder.files().stream()
                .filter(file -> file.id() != null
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
            DefinitionFile file = folder.named(name)
                    .orElseGet(
                            () -> DefinitionFile.standingFor(DefinitionFile.compile(name, builtIn.under(List.of()))));
            if (file.id() != null && !file.id().equals(id)) {
                problems.add(file.path() + ": its id is not " + setting.name()
                        + "; remove it, or give the file another name and `extends: " + name + "`");
            }
            return add(id, builtIn.source(), file, start, chats, inChats);
        });
    }

    /** Narrows a watch's alert in chats, and has it log each event that it passes over. */
    public void narrow(Watch watch, Category category) {
        alerts.computeIfPresent(
                watch.id(),
                (id, old) ->
                        new Alert(old.schema(), old.rules(), old.configured(), old.destinations(), category, true));
    }

    /** Makes the service's single figures of lag this watch's. */
    public void lead(Watch watch) {
        leads.add(watch);
    }

    private Watch add(String id, String source, DefinitionFile file, Start start, List<String> chats, boolean inChats) {
        for (Watch other : watches.values()) {
            if (other.id().equals(id) || other.source().equalsIgnoreCase(source)) {
                problems.add((folder.files().contains(file) ? file.path() + ": " : "")
                        + other.schema().name() + " and " + file.name()
                        + " have the same " + (other.id().equals(id) ? "contract id" : "name")
                        + folder.named(other.schema().name())
                                .map(its -> "; see " + its.path())
                                .orElse(""));
            }
        }
        List<Destination> all = new ArrayList<>();
        chats.forEach(chat -> all.add(new Destination(definitions.senders().get(TelegramSender.class), chat)));
        all.addAll(file.alert().configured());
        definitions.senders().all().forEach(sender -> all.addAll(sender.forEveryWatch()));
        List<Destination> on =
                all.stream().filter(one -> inChats || !one.isChat()).toList();
        used.addAll(on);
        Alert alert = file.alert().to(on.stream().distinct().toList());
        List<Destination> configured = all.stream().distinct().toList();
        alerts.putIfAbsent(
                id, new Alert(alert.schema(), alert.rules(), configured, alert.destinations(), Category.ANY, false));

        long common = start == Start.RECENT ? 0 : config.get(WatchSettings.START_LEDGER);
        Long ledger = file.startLedger() == null && common > 0 ? Long.valueOf(common) : file.startLedger();
        return watches.computeIfAbsent(
                id, any -> new Watch(id, source, alert.schema(), ledger, start == Start.CONFIGURED_OR_TIP));
    }
}
