package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.definition.draft.Shape.Part;
import io.sorobanrelay.definition.schema.DecodedEvent.Content;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes events from samples of them. */
final class Sampled {
    private static final int MAX_MATCH = 3;

    /** A topic with more values than this is data, however much each looks like a name. */
    private static final int MAX_NAMES = 24;

    /** A longer vector of one type is more likely a list than a tuple. */
    private static final int MAX_LIKE_POSITIONS = 4;

    /** Not a ticker, an id or an asset. */
    private static final Pattern WORDS = Pattern.compile("(?!native$)(?=.*[a-z])[A-Za-z][\\w ]{0,39}");

    private final Spec spec;
    private final Inference inference;

    Sampled(Spec spec) {
        this.spec = spec;
        this.inference = new Inference(spec);
    }

    /** @param claimed how many of an event's first topics the rest of the draft matches; a shorter match would lose to it */
    Stream<EventDraft> events(List<Content> samples, ToIntFunction<Content> claimed) {
        Map<List<String>, List<Content>> kinds = new LinkedHashMap<>();
        sort(List.of(), samples, claimed, kinds);
        return kinds.entrySet().stream()
                .flatMap(kind -> byValue(kind.getValue()).stream().map(alike -> event(kind.getKey(), alike)));
    }

    /** Parts them by their next topic for as long as that is a name. */
    private static void sort(
            List<String> match,
            List<Content> samples,
            ToIntFunction<Content> claimed,
            Map<List<String>, List<Content>> kinds) {
        int at = match.size();
        Function<Content, String> next = sample ->
                new ScVec(sample.topics()).at(at) instanceof ScText text && EventDraft.isMatchable(text.value())
                        ? text.value()
                        : "";
        boolean names = at == 0
                || (at < MAX_MATCH
                        && samples.stream()
                                .map(next)
                                .filter(text -> !text.isEmpty())
                                .allMatch(WORDS.asMatchPredicate())
                        && samples.stream().map(next).distinct().count() <= MAX_NAMES);
        samples.stream()
                .collect(Collectors.groupingBy(
                        sample -> names || claimed.applyAsInt(sample) > at ? next.apply(sample) : "",
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((name, some) -> {
                    if (name.isEmpty()) {
                        kinds.put(match, some);
                    } else {
                        sort(Stream.concat(match.stream(), Stream.of(name)).toList(), some, claimed, kinds);
                    }
                });
    }

    /** Structs, vectors and the rest, in that order, since a bare value of any type would fit them all. */
    private static Collection<List<Content>> byValue(List<Content> samples) {
        return samples.stream()
                .collect(Collectors.groupingBy(
                        sample -> Inference.isStruct(sample.value()) ? 0 : sample.value() instanceof ScVec ? 1 : 2,
                        TreeMap::new,
                        Collectors.toList()))
                .values();
    }

    private EventDraft event(List<String> match, List<Content> samples) {
        List<ScVal> values = samples.stream().map(Content::value).toList();
        Shape whole = inference.of(values);
        List<Shape> unnamed = new ArrayList<>(inference.positions(
                samples.stream()
                        .map(sample -> new ScVec(sample.topics()
                                .subList(match.size(), sample.topics().size())))
                        .toList(),
                1));
        int topics = unnamed.size();
        List<Part> keyed = List.of();
        EventSchema.Shape form = EventSchema.Shape.BARE;
        String comment = "Seen " + Text.count(samples.size(), "time");
        if (whole instanceof Shape.Composite struct && !struct.positional()) {
            form = EventSchema.Shape.MAP;
            keyed = struct.parts();
            comment += struct.name().isEmpty() ? "" : ", with the fields of " + struct.name();
        } else if (isTuple(whole, values)) {
            form = EventSchema.Shape.LIST;
            unnamed.addAll(
                    inference.positions(values.stream().map(ScVec.class::cast).toList(), 1));
        } else if (!values.stream().allMatch(ScVoid.class::isInstance)) {
            unnamed.add(whole);
        }
        Names names = new Names(keyed.stream().map(Part::name).toList());
        Guess guess = guess(match, unnamed, keyed, form == EventSchema.Shape.BARE && unnamed.size() > topics);
        List<Part> named = IntStream.range(0, unnamed.size())
                .mapToObj(i -> new Part(
                        guess.names().containsKey(i) ? names.take(guess.names().get(i)) : names.takeFor(unnamed.get(i)),
                        unnamed.get(i)))
                .toList();
        if (!named.isEmpty()) {
            comment += ". Guessed" + guess.source() + ": "
                    + named.stream().map(Part::name).collect(Collectors.joining(", "));
        }
        return new EventDraft(
                EventDraft.keysFor(match),
                match,
                named.subList(0, topics),
                form,
                keyed.isEmpty() ? named.subList(topics, named.size()) : keyed,
                comment + ".");
    }

    private static boolean isTuple(Shape whole, List<ScVal> values) {
        if (whole instanceof Shape.Items list && list.item() instanceof Shape.Plain) {
            List<Integer> lengths = values.stream()
                    .map(value -> ((ScVec) value).items().size())
                    .distinct()
                    .toList();
            return lengths.size() == 1 && lengths.get(0) > 1 && lengths.get(0) <= MAX_LIKE_POSITIONS;
        }
        return whole instanceof Shape.Composite;
    }

    /** @param names by position, for some of them */
    private record Guess(Map<Integer, String> names, String source) {}

    /**
     * From the arguments of the function that the event is named after. A type's arguments are used only if there are as many
     * as the event has values of it: otherwise one could not say which is which.
     */
    private Guess guess(List<String> match, List<Shape> unnamed, List<Part> keyed, boolean endsInBareValue) {
        List<String> words = EventDraft.beginsWithContract(match) ? match.subList(1, match.size()) : match;
        if (words.size() > 1 && endsInBareValue && unnamed.size() == 1) {
            // Some contracts emit each field as an event of its own, under its name.
            return new Guess(Map.of(0, words.get(words.size() - 1)), " from its topic");
        }
        String event = Names.snake(String.join(" ", words));
        Optional<String> function = Stream.of("", "d", "ed", "n")
                .filter(event::endsWith)
                .map(ending -> event.substring(0, event.length() - ending.length()))
                .filter(spec.functions()::containsKey)
                .findFirst();
        Map<Integer, String> names = new HashMap<>();
        Declared declared = new Declared(spec);
        function.map(spec.functions()::get).orElse(List.of()).stream()
                .limit(Shape.MAX_PARTS)
                .filter(argument -> keyed.stream().noneMatch(part -> part.name().equals(argument.name())))
                .collect(Collectors.groupingBy(
                        argument -> declared.shape(argument.type()).wire()))
                .forEach((wire, arguments) -> {
                    List<Integer> places = IntStream.range(0, unnamed.size())
                            .filter(i -> unnamed.get(i).wire().equals(wire))
                            .boxed()
                            .toList();
                    for (int i = 0; i < places.size() && places.size() == arguments.size(); i++) {
                        names.put(places.get(i), arguments.get(i).name());
                    }
                });
        return new Guess(names, names.isEmpty() ? "" : ", with the arguments of " + function.orElseThrow() + "()");
    }
}
