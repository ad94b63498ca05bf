package io.sorobanrelay.cli.inspect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.rpc.Pager;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.watch.Discoveries;
import io.sorobanrelay.ingest.watch.MemberTable;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.StoreException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The chain as a tool reads it: directly, and storing nothing. */
public final class EventScanner {
    private static final Duration RECENT = Duration.ofHours(1);
    private static final int RECENT_PAGES = 20;
    private static final int MAX_RECENT = 4000;
    private static final int FEW_MEMBERS = 100;
    /** The bot's page size, so that a budget of pages means what it did. */
    private static final int PAGE_LIMIT = 200;

    private static final int FACTORY_PAGES = 100;
    private static final int TRIAL_PAGES = 200;

    /** Of whole ledgers, an hour would be 180 MB on Mainnet. */
    private static final int RECENT_LEDGERS = 60;

    private static final int SAMPLED_LEDGERS = 20;

    private final ToolContext tools;
    private final PrintStream warnings;
    private final Pages pager;

    /** For groups, whose pages can be mostly of events that they do not want. */
    private final Pages widePager;

    private final String origin;
    private final Network network;
    private final LedgerWindow window;

    /** How a walk went. It is truncated when its pages ran out before its range did. */
    public record Walk(
            @Nullable Long startLedger,
            boolean startClamped,
            int pages,
            int duplicates,
            boolean truncated,
            Position end,
            @Nullable Instant wholeThrough) {}

    public EventScanner(ToolContext tools, PrintStream warnings) {
        Config config = tools.config;
        this.tools = tools;
        this.warnings = warnings;
        pager = new Pages(tools.rpc, PAGE_LIMIT);
        widePager = new Pages(tools.rpc, Pager.LARGEST);
        window = pager.ofEvents().window();
        origin = tools.rpc.inUse();
        network = new Network(new RpcSource(tools.rpc).identity().passphrase());
        if (!network.equals(config.get(RpcSettings.NETWORK))) {
            warnings.println("warning: the RPC serves the " + network.label() + " network, but the settings name "
                    + config.get(RpcSettings.NETWORK).label());
        }
    }

    public LedgerWindow window() {
        return window;
    }

    /** The keys that begin every report. */
    public ObjectNode report(String format) {
        return Json.object()
                .put("format", format)
                .put("network", network.label())
                .put("rpcUrl", origin);
    }

    /** Some of the last hour's events, or if those are fewer than wanted, of all that the RPC has. */
    public List<RawEvent> recent(Members members, int wanted) {
        Map<String, RawEvent> events = new TreeMap<>();
        for (Start start : recentStarts(members, true)) {
            if (events.size() < wanted) {
                walk(
                        pager(members),
                        members,
                        start.selection(),
                        new Position.FromLedger(start.ledger()),
                        window.latest(),
                        RECENT_PAGES,
                        event -> {
                            if (events.size() < MAX_RECENT) {
                                events.put(event.key() + event.contractId(), event);
                            }
                        });
            }
        }
        return List.copyOf(events.values());
    }

    /** A contract's storage changes and calls in the last ledgers, and in the last that had these events of it. */
    public List<RawEvent> observed(String contractId, List<RawEvent> events) {
        Stream<Long> busy = events.stream()
                .map(RawEvent::ledger)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .limit(SAMPLED_LEDGERS);
        // The floor rises meanwhile.
        return Stream.concat(LongStream.range(0, SAMPLED_LEDGERS).mapToObj(back -> window.latest() - back), busy)
                .filter(ledger -> ledger == window.latest() || ledger > window.oldest() + SAMPLED_LEDGERS)
                .distinct()
                .flatMap(ledger -> pager
                        .ofLedgers(Selection.stateOf(Set.of(contractId)), new Position.FromLedger(ledger), ledger)
                        .events()
                        .stream())
                .filter(event -> Observed.is(event) && event.contractId().equals(contractId))
                .limit(MAX_RECENT)
                .toList();
    }

    private record Start(Selection selection, long ledger) {}

    /**
     * In the order in which to try them. For a long list, each page of old ledgers is hundreds of requests.
     *
     * @param orEventsAlone whether a definition that needs whole ledgers has a use for older events without its changes and calls
     */
    private List<Start> recentStarts(Members members, boolean orEventsAlone) {
        Selection all = Members.selection(List.of(members));
        long hour = Math.max(window.oldest(), window.ledgerAgo(RECENT));
        Stream<Long> ofEvents = all.needsLedgers() && !orEventsAlone
                ? Stream.empty()
                : members.size() > FEW_MEMBERS || hour == window.oldest()
                        ? Stream.of(hour)
                        : Stream.of(hour, window.oldest());
        return Stream.concat(
                        Stream.of(new Start(all, Math.max(window.oldest(), window.latest() - RECENT_LEDGERS + 1)))
                                .filter(any -> all.needsLedgers()),
                        ofEvents.map(ledger -> new Start(all.withoutState(), ledger)))
                .toList();
    }

    /** The last hour's events, or if there are none, all that the RPC has. */
    Walk lately(Members members, boolean thorough, LongFunction<Consumer<RawEvent>> visitorFrom) {
        AtomicBoolean any = new AtomicBoolean();
        Walk walk = null;
        for (Start start : recentStarts(members, !thorough)) {
            long from = start.ledger();
            if (!any.get()) {
                walk = walk(
                        thorough ? widePager : pager(members),
                        members,
                        start.selection(),
                        new Position.FromLedger(from),
                        window.latest(),
                        RECENT_PAGES,
                        visitorFrom.apply(from).andThen(event -> any.set(true)));
            }
        }
        return requireNonNull(walk);
    }

    Walk since(Members members, long ledger, LongFunction<Consumer<RawEvent>> visitorFrom) {
        return walk(
                widePager,
                members,
                Members.selection(List.of(members)),
                new Position.FromLedger(ledger),
                window.latest(),
                TRIAL_PAGES,
                visitorFrom.apply(Math.max(ledger, window.oldest())));
    }

    /** @param hash in lower case */
    Walk transaction(Members members, String hash, Consumer<RawEvent> visitor) {
        long ledger = new RpcSource(tools.rpc)
                .ledgerOf(hash)
                .orElseThrow(() -> new OperatorError("the RPC has no such transaction. It holds ledgers " + window
                        + " of the " + network.label() + " network"));
        return walk(
                widePager,
                members,
                Members.selection(List.of(members)),
                new Position.FromLedger(ledger),
                ledger,
                TRIAL_PAGES,
                event -> {
                    if (event.txHash().equalsIgnoreCase(hash)) {
                        visitor.accept(event);
                    }
                });
    }

    /** With the contracts that the service has discovered for it, if there is a database, and those that the RPC still names. */
    public Members members(Catalog catalog, Watch watch) {
        Watch factory = catalog.factory(watch).orElse(null);
        if (factory == null) {
            return Members.listedBy(watch);
        }
        Members known = Members.listedBy(watch);
        Map<String, Long> discovered = new HashMap<>();
        try {
            if (!Databases.awaitsMigration(tools.config)) {
                known = WatchTable.find(tools.database(), watch.key())
                        .map(row -> MemberTable.all(tools.database(), watch, row))
                        .orElse(known);
            }
        } catch (OperatorError | StoreException e) {
            warnings.println(
                    "warning: the contracts that the service has discovered are left out: " + tools.ops.describe(e));
        }
        Position floor = new Position.FromLedger(window.oldest());
        walk(Members.listedBy(factory), floor, window.latest(), FACTORY_PAGES, event -> {
            DecodedEvent naming = factory.schema().decode(event);
            requireNonNull(watch.scope().discovery())
                    .named(naming)
                    .forEach(id -> discovered.putIfAbsent(id, event.ledger()));
            Discoveries.kept(watch, naming).forEach(tools.definitions.facts()::assume);
        });
        Members all = known.with(watch, discovered);
        warnings.println(watch.source() + ": " + all.describeDiscovered() + " discovered");
        return all;
    }

    /** Gives each event from the position through the ledger, once and in order. A start below the floor is raised. */
    public Walk walk(Members members, Position from, long throughLedger, int maxPages, Consumer<RawEvent> visitor) {
        return walk(
                pager(members), members, Members.selection(List.of(members)), from, throughLedger, maxPages, visitor);
    }

    private Pages pager(Members members) {
        return members.size() == 1 && !members.isWallets() ? pager : widePager;
    }

    private Walk walk(
            Pages sized,
            Members members,
            Selection selection,
            Position from,
            long throughLedger,
            int maxPages,
            Consumer<RawEvent> visitor) {
        Long asked = from.knownLedger();
        if (asked != null && asked > window.latest()) {
            throw new OperatorError("ledger " + asked + " is past the chain's tip, " + window.latest());
        }
        Position start = asked != null && asked < window.oldest() ? new Position.FromLedger(window.oldest()) : from;
        Position position = start;
        Set<String> previous = Set.of();
        int duplicates = 0;
        long untraced = 0;
        for (int pages = 1; ; pages++) {
            EventPage page;
            try {
                page = sized.read(List.of(""), selection, position, throughLedger);
            } catch (RpcException e) {
                // The floor rises with every ledger, so it may have passed the start since getHealth.
                start = new Position.FromLedger(
                        (pages == 1 ? e.floorAbove(start) : Optional.<Long>empty()).orElseThrow(() -> e));
                position = start;
                page = sized.read(List.of(""), selection, position, throughLedger);
            }
            Set<String> keys = new HashSet<>();
            Set<RawEvent> wanted = new HashSet<>();
            Members.share(page.events(), List.of(members), its -> its, (event, its) -> wanted.add(event));
            for (RawEvent event : page.events()) {
                if (!keys.add(event.globalKey()) || previous.contains(event.globalKey()) || position.covers(event)) {
                    duplicates++;
                } else if (event.ledger() <= throughLedger && wanted.contains(event)) {
                    visitor.accept(event);
                }
            }
            previous = keys;
            untraced = Math.max(untraced, page.untraced());
            boolean last = page.isLast(position);
            position = position.advanceTo(page.next());
            EventId read = position.readThrough();
            boolean done =
                    last || (read != null && !EventId.endOf(throughLedger).isAfter(read));
            if (done || pages == maxPages) {
                StoredWatch.untraced(untraced).ifPresent(warning -> warnings.println("warning: " + warning));
                return new Walk(
                        start.knownLedger(),
                        !start.equals(from),
                        pages,
                        duplicates,
                        !done,
                        position,
                        page.wholeThrough().orElse(null));
            }
        }
    }
}
