package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.observed.Observed;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads a storage change, a call or a reading by a schema. */
final class ObservationDecoder {
    private static final int OF_A_CONTRACT = 0;
    private static final List<String> ERROR_TYPES = List.of(
            "Contract", "WasmVm", "Context", "Storage", "Object", "Crypto", "Events", "Budget", "Value", "Auth");
    private static final List<String> ERROR_CODES = List.of(
            "ArithDomain",
            "IndexBounds",
            "InvalidInput",
            "MissingValue",
            "ExistingValue",
            "ExceededLimit",
            "InvalidAction",
            "InternalError",
            "UnexpectedType",
            "UnexpectedSize");

    private ObservationDecoder() {}

    /** The first that matches. A function that is listed comes before {@code "*"}. */
    static Optional<EventSchema> claimant(Schema schema, ScVec topics) {
        String kind = ScJson.text(topics.at(0));
        return schema.events().values().stream()
                .filter(event -> event.observation() != null
                        && event.observation().kind().word().equals(kind)
                        && event.observation().claim(topics).isPresent())
                .min(Comparator.comparing(event -> event.name().equals(Observation.OTHER_CALLS)));
    }

    static EventDecoder.Claim claim(Schema schema, DecodedEvent.Content content) {
        ScVec topics = new ScVec(content.topics());
        EventSchema event = claimant(schema, topics).orElse(null);
        boolean isCall = ScJson.text(topics.at(0)).equals(Observed.CALL.word());
        String name = isCall
                ? "call." + ScJson.text(topics.at(1))
                : event == null ? ScJson.text(topics.at(0)) + ".?" : event.name();
        if (event == null || !(content.value() instanceof ScMap value)) {
            return new EventDecoder.Claim(name, new DecodedEvent.Unknown());
        }
        Map<String, ScVal> fields = new LinkedHashMap<>(
                requireNonNull(event.observation()).claim(topics).orElseThrow());
        return new EventDecoder.Claim(
                name, isCall ? call(schema, event, value, fields) : change(schema, event, value, fields));
    }

    /** An earlier value that does not fit, as after an upgrade, is absent. */
    private static DecodedEvent.Reading change(
            Schema schema, EventSchema event, ScMap change, Map<String, ScVal> fields) {
        int maxChars = schema.limits().textChars();
        ScVal after = change.get("after");
        event.fields().forEach(field -> fields.put(field.name(), ScVoid.VOID));
        String misfit = after == null ? null : EventDecoder.readFields(event, after, maxChars, fields);
        if (misfit != null) {
            return new DecodedEvent.Malformed(misfit);
        }
        if (event.observation() instanceof Observation.Entry) {
            fields.put(Observation.ENTRY, struct(Map.of("change", part(change, "change"))));
        }
        ScVal before = change.get("before");
        Map<String, ScVal> previous = new LinkedHashMap<>();
        fields.put(
                Observation.PREVIOUS,
                before != null && EventDecoder.readFields(event, before, maxChars, previous) == null
                        ? struct(previous)
                        : ScVoid.VOID);
        return new DecodedEvent.Matched(event, fields);
    }

    /**
     * Only the number of declared arguments tells one vector from several values. Anyone can send a call with the wrong arguments, which
     * then fails. So a failed call that does not fit is no failed event, and only lacks its fields.
     */
    private static DecodedEvent.Reading call(Schema schema, EventSchema event, ScMap call, Map<String, ScVal> fields) {
        ScVal args = part(call, "args");
        boolean failed = part(call, "failed").equals(new ScVal.ScBool(true));
        ScVec several =
                args instanceof ScVec list ? list : new ScVec(args instanceof ScVoid ? List.of() : List.of(args));
        ScVec given = event.name().equals(Observation.OTHER_CALLS)
                ? new ScVec(List.of(several))
                : event.fields().size() == 1 ? new ScVec(List.of(args)) : several;
        boolean leftOut = args instanceof ScVal.ScInstanceKey;
        String misfit = leftOut
                ? null
                : EventDecoder.readFields(event, given, schema.limits().textChars(), fields);
        if (misfit != null && !failed) {
            return new DecodedEvent.Malformed(misfit);
        } else if (misfit != null || leftOut) {
            event.fields().forEach(field -> fields.put(field.name(), ScVoid.VOID));
        }
        Set<String> lacking = new TreeSet<>();
        Map<String, ScVal> facts = new LinkedHashMap<>();
        Stream.of("source", "caller", "failed").forEach(name -> facts.put(name, part(call, name)));
        facts.put(
                "error",
                part(call, "error") instanceof ScVal.ScError error
                        ? cause(error, part(call, "raised_by"), schema.facts(), lacking)
                        : ScVoid.VOID);
        fields.put(Observation.CALL, struct(facts));
        return new DecodedEvent.Matched(event, fields, lacking, DecodedEvent.Matched.WHOLE);
    }

    /** As Stellar's own tools write it, unless the contract's spec has a name for it. It is absent until that spec has been read. */
    private static ScVal cause(ScVal.ScError error, ScVal raiser, Facts facts, Set<String> lacking) {
        if (error.type() != OF_A_CONTRACT) {
            return new ScText(
                    false, "Error(" + word(ERROR_TYPES, error.type()) + ", " + word(ERROR_CODES, error.code()) + ")");
        }
        ScVal name = ScVoid.VOID;
        if (raiser instanceof ScAddress contract) {
            String key = Facts.errorKey(contract.strkey(), error.code());
            name = facts.find(key);
            if (name == null) {
                lacking.add(key);
                return ScVoid.VOID;
            }
        }
        return name instanceof ScText ? name : new ScText(false, "Error(Contract, #" + error.code() + ")");
    }

    private static String word(List<String> words, long number) {
        return number >= 0 && number < words.size() ? words.get((int) number) : "#" + number;
    }

    private static ScVal part(ScMap whole, String name) {
        return requireNonNullElse(whole.get(name), ScVoid.VOID);
    }

    private static ScMap struct(Map<String, ScVal> parts) {
        return new ScMap(parts.entrySet().stream()
                .map(part -> new ScEntry(new ScText(true, part.getKey()), part.getValue()))
                .toList());
    }
}
