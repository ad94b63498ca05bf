package io.sorobanrelay.chain.spec;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A contract's interface. Its names are text from the chain.
 *
 * @param functions the arguments of each
 * @param unions the cases of each that hold no data
 * @param enums the name of each number
 * @param errors the same for its errors
 */
public record Spec(
        Map<String, List<Part>> functions,
        Map<String, List<Part>> structs,
        Map<String, List<String>> unions,
        Map<String, Map<Long, String>> enums,
        List<Event> events,
        Map<Long, String> errors) {
    public static final Spec NONE = new Spec(Map.of(), Map.of(), Map.of(), Map.of(), List.of(), Map.of());

    public record Part(String name, SpecType type) {}

    public enum DataFormat {
        SINGLE_VALUE,
        VEC,
        MAP;

        /** In the order of their XDR values. */
        public static final List<DataFormat> BY_NUMBER = List.of(SINGLE_VALUE, VEC, MAP);
    }

    public record Event(String name, List<String> prefix, List<Part> topics, List<Part> data, DataFormat format) {}

    /** A type's or an event's name without the path of its module, as in {@code ::pool::Swap}. */
    public static String simpleName(String name) {
        return name.replaceFirst("(?s).*::", "");
    }

    public Optional<String> errorName(long code) {
        return Optional.ofNullable(errors.get(code));
    }

    public boolean isEmpty() {
        return equals(NONE);
    }
}
