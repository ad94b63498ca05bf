package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of event of a contract.
 *
 * @param match the leading topics, which {@code topics} follow
 * @param shapes the forms that the value may take
 * @param subject the field that says which claim, market or stream the event is about
 */
public record EventSchema(
        String name,
        List<String> match,
        Topics topics,
        List<Field> fields,
        Set<Shape> shapes,
        @Nullable String subject,
        Derivation derivation) {
    EventSchema(
            String name,
            List<String> match,
            Topics topics,
            List<Field> fields,
            Set<Shape> shapes,
            @Nullable String subject) {
        this(name, match, topics, fields, shapes, subject, Derivation.NONE);
    }

    public EventSchema with(Derivation added) {
        return new EventSchema(name, match, topics, fields, shapes, subject, added);
    }

    /** How a value holds its fields. */
    public enum Shape {
        /** By key. */
        MAP,
        /** In the order declared. */
        LIST,
        /** The value is the first field. */
        BARE
    }

    /** A failed call changed nothing, but its fee was paid. */
    public static boolean outlivesAFailedCall(String name) {
        return name.equals("fee");
    }

    /** A symbol and a string match alike. */
    boolean claims(List<ScVal> given) {
        for (int i = 0; i < match.size(); i++) {
            if (!(i < given.size()
                    && given.get(i) instanceof ScText text
                    && text.value().equals(match.get(i)))) {
                return false;
            }
        }
        return true;
    }

    public Optional<Field> field(String named) {
        return allFields().stream().filter(field -> field.name().equals(named)).findFirst();
    }

    public List<Field> allFields() {
        return Stream.concat(ownFields().stream(), derivation.fields()).toList();
    }

    /** Those that the contract emits. */
    public List<Field> ownFields() {
        return Stream.concat(topics.fields().stream(), fields.stream()).toList();
    }
}
