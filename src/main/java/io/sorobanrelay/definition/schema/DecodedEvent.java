package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.platform.common.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event with as much as could be made of it.
 *
 * @param name the key of the definition's event that claims it; else the first topic, when that is text
 * @param content null when the XDR cannot be read
 */
public record DecodedEvent(
        RawEvent raw, @Nullable String name, @Nullable Content content, Reading reading) {
    /** An index entry on PostgreSQL holds about 2,700 bytes. */
    static final int MAX_KEY_CHARS = 256;

    /** The generic form, which needs no definition. */
    public record Content(List<ScVal> topics, ScVal value) {}

    /** What the contract's definition makes of the event. */
    public sealed interface Reading {}

    /**
     * @param fields topics first, in the order declared; an absent optional field is void
     * @param lacking the keys of the {@link Facts} that it needs, and that are not known yet
     * @param item the place of the one item that a rule with {@code each} is looking at, or {@link #WHOLE}
     */
    public record Matched(EventSchema schema, Map<String, ScVal> fields, Set<String> lacking, int item)
            implements Reading {
        public static final int WHOLE = -1;

        public Matched(EventSchema schema, Map<String, ScVal> fields) {
            this(schema, fields, Set.of(), WHOLE);
        }

        /** With the decimals and symbol that the field has in this event. A wallet's movement has them even with no amount. */
        public FieldType typeOf(Field field) {
            FieldType.TokenField token = field.type().token();
            return token != null
                            && field.type().isTokenAmount()
                            && fields.get(token.path()) instanceof ScVal.ScToken named
                    ? field.type().in(named.token())
                    : field.type().of(fields.getOrDefault(field.name(), ScVoid.VOID));
        }
    }

    /** None of the definition's events claims it. */
    public record Unknown() implements Reading {}

    /** The XDR is unreadable, or is not what the definition says. */
    public record Malformed(String reason) implements Reading {}

    /** An event of this kind with made-up values. */
    public static DecodedEvent sample(EventSchema definition) {
        Map<String, ScVal> fields = new LinkedHashMap<>();
        definition
                .allFields()
                .forEach(field -> fields.put(field.name(), field.type().sample(field.name())));
        fields.computeIfPresent(
                Observation.ENTRY,
                (name, any) ->
                        new ScMap(List.of(new ScVal.ScEntry(new ScText(true, "change"), new ScText(true, "updated")))));
        return new DecodedEvent(
                new RawEvent(StrKeys.contract(new byte[32]), "sample", null, 1, null, "", true, List.of(), ""),
                definition.name(),
                null,
                new Matched(definition, fields));
    }

    public DecodedEvent reading(Reading other) {
        return new DecodedEvent(raw, name, content, other);
    }

    /** The key of the definition's event that reads it. That is its name, but for the calls of functions that are not listed. */
    public String kind() {
        return reading instanceof Matched matched ? matched.schema().name() : String.valueOf(name);
    }

    /** Whether what it reports did not come about: it is a call that failed, or was emitted in one. */
    public boolean isUndone() {
        return !raw.inSuccessfulCall()
                || (Observed.is(raw)
                        && content != null
                        && content.value() instanceof ScMap call
                        && new ScVal.ScBool(true).equals(call.get("failed")));
    }

    /** Whether it belongs in what people add up: views and spreadsheets. Nothing that a failed call reports has happened, apart from its fee. */
    public boolean counts() {
        return !isUndone() || EventSchema.outlivesAFailedCall(String.valueOf(name()));
    }

    public Set<String> lacking() {
        return reading instanceof Matched matched ? matched.lacking() : Set.of();
    }

    public int item() {
        return reading instanceof Matched matched ? matched.item() : Matched.WHOLE;
    }

    public @Nullable String subject() {
        ScVal value = subjectValue();
        return value instanceof ScVoid ? null : Text.clip(ScJson.text(value), MAX_KEY_CHARS);
    }

    public ScVal subjectValue() {
        return reading instanceof Matched matched && matched.schema().subject() != null
                ? matched.fields().getOrDefault(matched.schema().subject(), ScVoid.VOID)
                : ScVoid.VOID;
    }

    /** The name as a log line or a report may show it. */
    public String label() {
        return name == null ? "?" : Text.brief(name, 64);
    }

    /** Of a wallet's movement. It is empty for any other event, and when neither end is watched. */
    public String direction() {
        return reading instanceof Matched matched
                        && matched.fields().get(FieldType.DIRECTION) instanceof ScText text
                        && matched.schema()
                                .field(FieldType.DIRECTION)
                                .orElseThrow()
                                .type()
                                .wire()
                                .equals(FieldType.DIRECTION)
                ? text.value()
                : "";
    }

    /** A wallet's movement with the {@link #direction} that it had by another list. */
    public DecodedEvent with(String direction) {
        if (!(reading instanceof Matched matched) || direction.equals(direction())) {
            return this;
        }
        Map<String, ScVal> fields = new LinkedHashMap<>(matched.fields());
        fields.put(FieldType.DIRECTION, direction.isEmpty() ? ScVoid.VOID : new ScText(true, direction));
        return reading(new Matched(matched.schema(), fields, matched.lacking(), matched.item()));
    }
}
