package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contracts or wallets that one read is for. That is either all of a watch's members, or the members that lack some ledgers. */
public final class Members {
    /** A factory can name any number. Of more than this, the database is asked for those that each page has. */
    public static final int MOST_DISCOVERED = 10_000;

    private final Set<String> listed;
    private final Map<String, Long> discovered;
    private final @Nullable Function<List<String>, Map<String, Long>> others;
    private final @Nullable Wallets wallets;
    private final Schema schema;

    /**
     * @param discovered each contract with the ledger of the event that named it
     * @param others gives the same for any contracts, when there are too many to hold; otherwise null
     */
    Members(
            Watch watch,
            Set<String> listed,
            Map<String, Long> discovered,
            @Nullable Function<List<String>, Map<String, Long>> others) {
        Wallets all = watch.schema().wallets();
        this.schema = watch.schema();
        this.listed = listed;
        this.discovered = discovered;
        this.others = others;
        this.wallets = all == null ? null : all.addresses().equals(listed) ? all : all.of(listed);
    }

    public static Members listedBy(Watch watch) {
        return new Members(watch, watch.scope().listed(), Map.of(), null);
    }

    /** With more discovered contracts, for a tool. */
    public Members with(Watch watch, Map<String, Long> more) {
        Map<String, Long> all = new HashMap<>(more);
        all.putAll(discovered);
        return new Members(watch, listed, all, others);
    }

    public String describeDiscovered() {
        return others == null ? Text.count(discovered.size(), "contract") : "over " + MOST_DISCOVERED + " contracts";
    }

    /** At least. */
    public int size() {
        return listed.size() + (others == null ? discovered.size() : MOST_DISCOVERED);
    }

    /** Without the discovered ones, if those are too many to hold. */
    public Set<String> contracts() {
        return Stream.concat(listed.stream(), discovered.keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean needLedgers() {
        return schema.readsLedgers();
    }

    /** Whether the definition might name this storage change or call. */
    public boolean mayWant(RawEvent observed) {
        return (others != null
                        || listed.contains(observed.contractId())
                        || discovered.containsKey(observed.contractId()))
                && schema.claimant(observed).isPresent();
    }

    public boolean isWallets() {
        return wallets != null;
    }

    public static Selection selection(Collection<Members> all) {
        Predicate<Observed> wanted =
                kind -> all.stream().anyMatch(one -> !one.schema.observed(kind).isEmpty());
        Selection.State state = new Selection.State(
                wanted.test(Observed.STORAGE),
                wanted.test(Observed.CALL),
                event -> all.stream().anyMatch(one -> one.mayWant(event)));
        List<Set<String>> contracts = new ArrayList<>();
        List<Set<String>> wallets = new ArrayList<>();
        for (Members one : all) {
            (one.wallets == null ? contracts : wallets).add(one.listed);
            contracts.add(one.discovered.keySet());
        }
        return new Selection(
                contracts,
                wallets,
                all.stream().anyMatch(one -> one.others != null),
                all.stream().anyMatch(one -> one.wallets != null && one.wallets.hasFees()),
                state);
    }

    /** Hands each event, in order, to every reader that has the event's contract or wallet as a member. */
    public static <T> void share(
            List<RawEvent> events, List<T> readers, Function<T, Members> members, BiConsumer<RawEvent, T> taker) {
        Map<String, List<RawEvent>> byContract = events.stream().collect(Collectors.groupingBy(RawEvent::contractId));
        Map<String, List<Map.Entry<T, Long>>> ofContract = new HashMap<>();
        List<T> ofWallets = new ArrayList<>();
        for (T reader : readers) {
            Members its = members.apply(reader);
            if (its.wallets != null) {
                ofWallets.add(reader);
            } else {
                its.among(byContract.keySet())
                        .forEach((id, from) -> ofContract
                                .computeIfAbsent(id, any -> new ArrayList<>())
                                .add(Map.entry(reader, from)));
            }
        }
        for (RawEvent event : events) {
            for (Map.Entry<T, Long> reader : ofContract.getOrDefault(event.contractId(), List.of())) {
                if (event.ledger() >= reader.getValue()
                        && (!Observed.is(event)
                                || members.apply(reader.getKey()).mayWant(event))) {
                    taker.accept(event, reader.getKey());
                }
            }
            Movement movement = ofWallets.isEmpty() ? null : Movement.of(event);
            for (T reader : ofWallets) {
                if (movement != null
                        && members.apply(reader).schema.events().containsKey(movement.name())
                        && requireNonNull(members.apply(reader).wallets).direction(movement) != null) {
                    taker.accept(event, reader);
                }
            }
        }
    }

    /** Each of these contracts that is a member, with the first ledger that is read for it. */
    private Map<String, Long> among(Set<String> contracts) {
        Map<String, Long> found = new HashMap<>(others == null ? Map.of() : others.apply(List.copyOf(contracts)));
        common(discovered.keySet(), contracts).forEach(id -> found.put(id, requireNonNull(discovered.get(id))));
        common(listed, contracts).forEach(id -> found.put(id, 0L));
        return found;
    }

    private static Stream<String> common(Set<String> some, Set<String> more) {
        return some.size() > more.size() ? common(more, some) : some.stream().filter(more::contains);
    }
}
