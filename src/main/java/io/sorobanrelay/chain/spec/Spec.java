package io.sorobanrelay.chain.spec;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A contract's interface. Its names are text from the chain.
 *
 * @param functions the arguments of each
 * @param enums the name of each number
 */
public record Spec(
        Map<String, List<Part>> functions,
        Map<String, List<Part>> structs,
        Set<String> unions,
        Map<String, Map<Long, String>> enums,
        List<Event> events) {
    public static final Spec NONE = new Spec(Map.of(), Map.of(), Set.of(), Map.of(), List.of());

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

    public boolean isEmpty() {
        return equals(NONE);
    }
}
