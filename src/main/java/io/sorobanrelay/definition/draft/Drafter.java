package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.DecodedEvent.Content;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.common.OperatorError;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Combines, event by event: a built-in that fits, what the spec declares, and the shapes of recent events. */
public record Drafter(ContractReader chain, Network network, List<BuiltIn> builtIns) {
    private static final int MAX_EVENTS = 100;

    /**
     * @param name what the file might be called
     * @param notes what it was taken for, for the reader to confirm
     * @param warnings what the file lacks, and what to do about it
     */
    public record Draft(String name, String text, List<String> notes, List<String> warnings) {}

    /**
     * @param oldest the RPC's first ledger
     * @param muted whether a setting gives every file a destination, so that each event must be switched off
     */
    public Draft draft(Deployment contract, List<Content> samples, StateDraft state, long oldest, boolean muted) {
        Fit fit = Fit.best(builtIns, contract, samples).orElse(null);
        List<String> warnings = new ArrayList<>();
        Map<String, Units> units = new LinkedHashMap<>();
        (fit == null ? Map.<String, String>of() : fit.units())
                .forEach((type, getter) -> Units.find(chain, network, contract, getter)
                        .ifPresentOrElse(
                                found -> units.put(type, found),
                                () -> warnings.add("The chain gave no decimals for the type `" + type
                                        + "`. Check them, and give them under `types`.")));
        Function<List<EventDraft>, DraftFile> file =
                events -> new DraftFile(contract.id(), network, oldest, fit, units, events, state, warnings, muted);

        List<EventDraft> events = new Declared(contract.spec())
                .events()
                .filter(event -> fit == null || !fit.covers(event))
                .limit(MAX_EVENTS)
                .collect(Collectors.toCollection(ArrayList::new));
        // A new event's longer match can take samples from one that read them, so those get a round too.
        for (int round = 0; round < 3; round++) {
            Schema soFar = file.apply(events).schema();
            List<Content> unread = samples.stream()
                    .filter(sample -> !(soFar.read(sample) instanceof DecodedEvent.Matched))
                    .toList();
            new Sampled(contract.spec())
                    .events(unread, soFar::matchLength)
                    .limit(MAX_EVENTS - events.size())
                    .forEach(events::add);
        }
        if (events.size() == MAX_EVENTS) {
            warnings.add(
                    "Only the first " + MAX_EVENTS + " kinds of event are described. Any others are stored unnamed.");
        }
        if (fit == null && events.isEmpty()) {
            warnings.add(undescribed(contract, samples, state));
        }
        if (state.guards() && contract.spec().isEmpty() && contract.asset() == null) {
            warnings.add(
                    "Its functions are unknown, since " + contract.lack()
                            + ". Add the privileged ones under `calls` and to an alert. If it runs the code of another contract, guard that one too: an upgrade there is no event here.");
        }
        List<String> notes = new ArrayList<>();
        if (fit != null && !fit.known()) {
            notes.add("That it is a " + fit.builtIn().name() + " is a guess from its recent events alone.");
        }
        units.forEach((type, its) -> notes.add("`" + type + "` has " + its.decimals() + " decimals. " + its.source()));
        return new Draft(name(fit, units, events), file.apply(events).text(), notes, warnings);
    }

    private static String undescribed(Deployment contract, List<Content> samples, StateDraft state) {
        if (contract.spec().isEmpty() && samples.isEmpty() && state.isEmpty() && !state.guards()) {
            throw new OperatorError("nothing describes " + contract.id() + ": " + contract.lack()
                    + ", and the RPC has no event of it. Add it again once it has emitted some; until then,"
                    + " WATCH_CONTRACT_IDS stores whatever it emits");
        }
        return "Nothing describes its events yet: no built-in fits, it declares none, and the RPC has none of its own."
                + " They are stored without names. Once it has emitted some, delete this file and add it again.";
    }

    private static String name(@Nullable Fit fit, Map<String, Units> units, List<EventDraft> events) {
        return Stream.of(
                        Stream.ofNullable(units.get("amount"))
                                .map(Units::symbol)
                                .map(symbol -> symbol.toLowerCase(Locale.ROOT)),
                        Stream.ofNullable(fit).map(one -> one.builtIn().name()),
                        events.stream()
                                .map(EventDraft::match)
                                .filter(EventDraft::beginsWithContract)
                                .map(match -> match.get(0)))
                .flatMap(some -> some)
                .map(wish -> Names.snake(wish).replace('_', '-'))
                .filter(wish -> !wish.isEmpty())
                .findFirst()
                .orElse("");
    }
}
