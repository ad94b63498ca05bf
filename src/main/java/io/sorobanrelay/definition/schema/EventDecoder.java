package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventXdr;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.schema.DecodedEvent.Content;
import io.sorobanrelay.definition.schema.DecodedEvent.Malformed;
import io.sorobanrelay.definition.schema.DecodedEvent.Matched;
import io.sorobanrelay.definition.schema.DecodedEvent.Reading;
import io.sorobanrelay.definition.schema.DecodedEvent.Unknown;
import io.sorobanrelay.definition.schema.EventSchema.Shape;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decodes an event and reads it by a schema. */
public final class EventDecoder {
    private EventDecoder() {}

    public static DecodedEvent decode(Schema definition, RawEvent raw) {
        List<EventXdr.Part> parts = raw.xdr().parts();
        int count = parts.size() - 1;
        List<ScVal> topics = new ArrayList<>(count);
        try {
            for (int i = 0; i < count; i++) {
                topics.add(parts.get(i).read(definition.limits().topicBytes()));
            }
            Content content = new Content(
                    topics, parts.get(count).read(definition.limits().valueBytes()));
            Claim claim = Observed.is(raw)
                    ? ObservationDecoder.claim(definition, content)
                    : definition.wallets() != null
                            ? new Claim(
                                    name(topics),
                                    definition.wallets().read(raw.contractId(), content, definition.events()))
                            : claim(definition, content);
            DecodedEvent event = new DecodedEvent(raw, claim.name(), content, claim.reading());
            return claim.reading() instanceof Matched matched
                            && !matched.schema().derivation().isEmpty()
                    ? matched.schema().derivation().complete(event, matched, definition.facts())
                    : event;
        } catch (XdrException e) {
            String where = topics.size() < count ? "topic " + topics.size() : "value";
            return new DecodedEvent(raw, name(topics), null, new Malformed(where + ": " + e.getMessage()));
        }
    }

    record Claim(@Nullable String name, Reading reading) {}

    /** Of the events with the longest match, the first that fits. An empty match claims only what fits. */
    static Claim claim(Schema definition, Content content) {
        Claim best = null;
        int longest = 0;
        for (EventSchema event : definition.events().values()) {
            int length = event.match().size();
            boolean fitted = best != null && best.reading() instanceof Matched;
            if ((length > longest || (length == longest && !fitted)) && event.claims(content.topics())) {
                Reading reading = read(event, content, definition.limits().textChars());
                if (length > longest || reading instanceof Matched) {
                    best = new Claim(event.name(), reading);
                    longest = length;
                }
            }
        }
        if (longest == 0 && Upgrade.SCHEMA.claims(content.topics())) {
            return new Claim(Upgrade.NAME, Upgrade.read(Upgrade.SCHEMA, content.topics()));
        }
        return best != null ? best : new Claim(ownName(definition, name(content.topics())), new Unknown());
    }

    /** So that no filter by name takes an event that a contract emits for a storage change, a call or a reading. */
    private static @Nullable String ownName(Schema definition, @Nullable String name) {
        return name != null
                        && name.indexOf('.') > 0
                        && definition.events().values().stream()
                                .anyMatch(event -> event.observation() != null
                                        && name.startsWith(
                                                event.observation().kind().word() + "."))
                ? "event." + name
                : name;
    }

    private static @Nullable String name(List<ScVal> topics) {
        return !topics.isEmpty() && topics.get(0) instanceof ScText text
                ? Text.clip(text.value(), DecodedEvent.MAX_KEY_CHARS)
                : null;
    }

    /** Topics and keys beyond those declared are ignored, so that a contract may add some. */
    @SuppressWarnings("ReferenceEquality") // A file can declare the same names for itself.
    private static Reading read(EventSchema event, Content content, int maxChars) {
        if (event.topics() == Upgrade.SCHEMA.topics()) {
            return Upgrade.read(event, content.topics());
        }
        Map<String, ScVal> values = new LinkedHashMap<>();
        List<ScVal> following =
                content.topics().subList(event.match().size(), content.topics().size());
        String misfit = readTopics(event.topics(), new ScVec(following), maxChars, values);
        misfit = misfit != null ? misfit : readFields(event, content.value(), maxChars, values);
        return misfit != null ? new Malformed(misfit) : new Matched(event, values);
    }

    /** Reads those of its value, or says why they do not fit. */
    static @Nullable String readFields(EventSchema event, ScVal whole, int maxChars, Map<String, ScVal> values) {
        for (int i = 0; i < event.fields().size(); i++) {
            Field field = event.fields().get(i);
            ScVal value = part(whole, event.shapes(), field.name(), i);
            if (value == null) {
                return "the value is " + whole.typeName() + ", which the definition does not expect";
            }
            String mismatch = field.type().mismatch(value, maxChars);
            if (mismatch != null) {
                return "field " + field.name() + " " + mismatch;
            }
            values.put(field.name(), field.type().named(value));
        }
        return null;
    }

    /** Reads them by the first form that fits, or says why none does. */
    private static @Nullable String readTopics(Topics declared, ScVec topics, int maxChars, Map<String, ScVal> values) {
        for (List<Field> form : declared.forms()) {
            if (firstMisfit(form, topics, maxChars) < 0) {
                declared.fields().forEach(field -> values.put(field.name(), ScVoid.VOID));
                for (int i = 0; i < form.size(); i++) {
                    values.put(form.get(i).name(), form.get(i).type().named(topics.at(i)));
                }
                return null;
            }
        }
        return declared.forms().stream()
                .map(form -> {
                    int at = firstMisfit(form, topics, maxChars);
                    return "topic " + form.get(at).name() + " "
                            + form.get(at).type().mismatch(topics.at(at), maxChars);
                })
                .collect(Collectors.joining(", and in the next form "));
    }

    /** -1 if they all fit. */
    private static int firstMisfit(List<Field> form, ScVec topics, int maxChars) {
        for (int i = 0; i < form.size(); i++) {
            if (form.get(i).type().mismatch(topics.at(i), maxChars) != null) {
                return i;
            }
        }
        return -1;
    }

    /** Null when the value has none of the shapes. */
    private static @Nullable ScVal part(ScVal value, Set<Shape> shapes, String name, int index) {
        if (value instanceof ScMap map && shapes.contains(Shape.MAP)) {
            return requireNonNullElse(map.get(name), ScVoid.VOID);
        }
        if (value instanceof ScVec list && shapes.contains(Shape.LIST)) {
            return list.at(index);
        }
        if (value instanceof ScVoid || shapes.contains(Shape.BARE)) {
            return index == 0 ? value : ScVoid.VOID;
        }
        return null;
    }
}
