package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.state.Entries;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.ObservationReader;
import io.sorobanrelay.definition.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A draft's {@code storage} and {@code calls}.
 *
 * @param guards whether it has the alerts of a security watch
 */
public record StateDraft(List<EntryDraft> entries, List<Function> calls, boolean guards) {
    public static final StateDraft NONE = new StateDraft(List.of(), List.of(), false);

    record Function(String name, List<Shape.Part> arguments, boolean isPrivileged) {}

    /**
     * A Stellar asset gets only what a guard needs. Its storage has no account's balance, and its events tell of all its calls.
     *
     * @param recent the contract's storage changes and calls in some ledgers
     */
    public static StateDraft of(RpcTransport rpc, Deployment contract, List<RawEvent> recent, boolean guards) {
        boolean isAsset = contract.asset() != null;
        List<EntryDraft> expected = guards ? Guard.expected(contract.spec()) : List.of();
        Map<EntryDraft, List<ScVal>> seen = new LinkedHashMap<>();
        Map<String, Long> called = new TreeMap<>();
        Schema plain = Schema.none(contract.id());
        for (RawEvent event : Stream.concat(present(rpc, contract.id(), expected).stream(), recent.stream())
                .toList()) {
            DecodedEvent.Content content = plain.decode(event).content();
            if (content == null) {
                continue;
            }
            String second = ScJson.text(content.topics().get(1));
            if (content.topics().size() == 2) {
                // Anyone can send a call of a function that does not exist.
                if (Shape.at(content.value(), 0, "failed").equals(new ScVal.ScBool(false))) {
                    called.merge(second, 1L, Long::sum);
                }
            } else {
                EntryDraft.of(
                                Observed.Durability.valueOf(second.toUpperCase(Locale.ROOT)),
                                content.topics().get(2))
                        .ifPresent(entry -> seen.computeIfAbsent(entry, any -> new ArrayList<>())
                                .addAll(Stream.of("before", "after")
                                        .flatMap(side -> Stream.ofNullable(((ScMap) content.value()).get(side)))
                                        .toList()));
            }
        }
        Set<String> words = seen.keySet().stream().map(EntryDraft::word).collect(Collectors.toSet());
        Inference inference = new Inference(contract.spec());
        List<EntryDraft> entries = Stream.concat(
                        seen.entrySet().stream()
                                .map(entry -> entry.getKey().holding(certain(inference.of(entry.getValue())))),
                        expected.stream().filter(entry -> !words.contains(entry.word())))
                .filter(entry -> !isAsset || (guards && Guard.watches(entry)))
                .sorted(Comparator.comparing(entry -> !Guard.watches(entry)))
                .limit(ObservationReader.MAX_IN_A_SECTION)
                .toList();
        Declared declared = new Declared(contract.spec());
        Collection<String> functions = isAsset
                ? (guards ? Guard.OF_AN_ASSET : List.of())
                : contract.spec().isEmpty()
                        ? called.keySet()
                        : contract.spec().functions().keySet();
        List<Function> calls = functions.stream()
                .filter(name ->
                        name.matches(ObservationReader.SYMBOL) && !name.startsWith("__") && !Guard.onlyReads(name))
                .map(name -> new Function(
                        name,
                        declared.arguments(name),
                        Guard.isPrivileged(name, declared.arguments(name), called.getOrDefault(name, 0L))))
                .sorted(Comparator.comparing(function -> !function.isPrivileged()))
                .limit(ObservationReader.MAX_IN_A_SECTION)
                .toList();
        return new StateDraft(entries, calls, guards);
    }

    /** A few samples cannot tell a struct from a map with symbols as its keys, or a list from an enum. Only the spec can. */
    private static Shape certain(Shape inferred) {
        Shape shape =
                inferred instanceof Shape.Composite struct && !struct.name().isEmpty()
                        ? inferred
                        : new Shape.Plain(inferred.wire());
        return inferred instanceof Shape.Maybe ? shape.orAbsent() : shape;
    }

    /** All that the instance holds now, and those of the expected keys that are kept outside it. Each is given as a change that creates it. */
    private static List<RawEvent> present(RpcTransport rpc, String id, List<EntryDraft> expected) {
        Map<Xdr, List<Xdr>> topics = new LinkedHashMap<>();
        for (EntryDraft entry : expected) {
            for (Observed.Durability durability :
                    List.of(Observed.Durability.PERSISTENT, Observed.Durability.TEMPORARY)) {
                Stream.of(Xdr.symbol(entry.word()), Xdr.vector(List.of(Xdr.symbol(entry.word()))))
                        .forEach(key -> topics.put(
                                LedgerKeys.data(id, durability, key), Observed.entryTopics(durability, key)));
            }
        }
        Entries found = Entries.read(
                rpc,
                Stream.concat(Stream.of(LedgerKeys.instance(id)), topics.keySet().stream())
                        .toList());
        List<RawEvent> events = new ArrayList<>();
        found.get(LedgerKeys.instance(id))
                .ifPresent(instance -> instance.storage()
                        .forEach((key, value) -> events.add(Observed.found(
                                id, found.ledger(), Observed.entryTopics(Observed.Durability.INSTANCE, key), value))));
        topics.forEach((key, its) ->
                found.get(key).ifPresent(entry -> events.add(Observed.found(id, found.ledger(), its, entry.value()))));
        return events;
    }

    boolean isEmpty() {
        return entries.isEmpty() && calls.isEmpty();
    }
}
