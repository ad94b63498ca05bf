package io.sorobanrelay.contract;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of event of a contract.
 *
 * @param shapes the forms that the value may take
 * @param subject the field that says which claim, market or stream the event is about
 */
public record EventSchema(
        String name,
        Topics topics,
        List<Field> fields,
        Set<Shape> shapes,
        @Nullable String subject) {
    /** How a value holds its fields. */
    public enum Shape {
        /** By key. */
        MAP,
        /** In the order declared. */
        LIST,
        /** The value is the first field. */
        BARE
    }

    public List<Field> allFields() {
        return Stream.concat(topics.fields().stream(), fields.stream()).toList();
    }
}
