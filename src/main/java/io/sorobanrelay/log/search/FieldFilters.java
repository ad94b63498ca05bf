package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.filter.Filter;
import io.sorobanrelay.platform.filter.Parameters;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The filters on the fields of one definition's events, such as {@code fields.amount.atLeast=500}. Only decoding an event shows whether it
 * meets them, so the search index helps with addresses alone.
 *
 * @param schema null when there are none
 * @param addresses an event that meets the filters names one address of each list
 * @param testsFailure whether one of them is on {@code call.failed}
 */
public record FieldFilters(
        @Nullable Schema schema,
        List<Predicate<DecodedEvent>> tests,
        List<List<String>> addresses,
        boolean testsFailure) {
    public static final FieldFilters NONE = new FieldFilters(null, List.of(), List.of(), false);
    private static final String PREFIX = "fields.";

    /**
     * @param asked the definitions that the request names
     * @param names of the events that it asks for; empty for all
     * @throws IllegalArgumentException naming the parameter
     */
    static FieldFilters parse(Parameters given, List<Watch> asked, Set<String> names) {
        List<Predicate<DecodedEvent>> tests = new ArrayList<>();
        List<List<String>> addresses = new ArrayList<>();
        boolean testsFailure = false;
        for (Filter filter : Filter.among(given, one -> one.parameter().startsWith(PREFIX) || one.operator() != null)) {
            if (!filter.subject().startsWith(PREFIX)) {
                throw filter.refusal("is not a filter of events; a filter on a field begins with " + PREFIX);
            }
            if (asked.size() != 1) {
                throw filter.refusal("needs one definition as `contract`, since that says what its events' fields are");
            }
            Map<String, FieldPath> paths = paths(filter, asked.get(0).schema(), names);
            List<String> values = filter.values(
                    given, paths.values().stream().anyMatch(path -> path.type().takes("string")));
            if (values.isEmpty()) {
                continue;
            }
            testsFailure |= filter.subject().equals(PREFIX + Observation.CALL_FAILED);
            Map<String, Predicate<ScVal>> byEvent = tests(filter, paths, values);
            tests.add(event -> event.reading() instanceof DecodedEvent.Matched matched
                    && byEvent.containsKey(matched.schema().name())
                    && byEvent.get(matched.schema().name())
                            .test(requireNonNull(paths.get(matched.schema().name()))
                                    .in(EventValues.of(event))));
            if (paths.values().stream().allMatch(FieldFilters::isIndexed)) {
                addresses.add(values.stream()
                        .map(text -> text.toUpperCase(Locale.ROOT))
                        .toList());
            }
        }
        return tests.isEmpty() ? NONE : new FieldFilters(asked.get(0).schema(), tests, addresses, testsFailure);
    }

    /** By the name of each event that has the field. */
    private static Map<String, FieldPath> paths(Filter filter, Schema schema, Set<String> names) {
        String name = filter.subject().substring(PREFIX.length());
        // One entry can stand for events of many names, as `"*"` does for calls.
        Collection<EventSchema> events =
                names.isEmpty() || !schema.events().keySet().containsAll(names)
                        ? schema.events().values()
                        : names.stream()
                                .map(one -> requireNonNull(schema.events().get(one)))
                                .toList();
        Map<String, FieldPath> paths = new HashMap<>();
        events.forEach(event -> FieldPath.find(name, Field.byName(event.allFields()))
                .filter(path -> !path.steps().isEmpty())
                .ifPresent(path -> paths.put(event.name(), path)));
        if (paths.isEmpty()) {
            String known = events.stream()
                    .flatMap(event -> event.allFields().stream())
                    .map(Field::name)
                    .distinct()
                    .collect(Collectors.joining(", "));
            throw filter.refusal("is not a field of these events. They have " + (known.isEmpty() ? "none" : known)
                    + ", and a field can be followed by a dot and " + Filter.Operator.WORDS);
        }
        return paths;
    }

    /** Two events can give one name different types. The filter is wrong only if it suits none of them. */
    private static Map<String, Predicate<ScVal>> tests(
            Filter filter, Map<String, FieldPath> paths, List<String> values) {
        Map<String, Predicate<ScVal>> tests = new HashMap<>();
        List<IllegalArgumentException> refusals = new ArrayList<>();
        paths.forEach((event, path) -> {
            try {
                tests.put(event, test(filter, path.type(), values));
            } catch (IllegalArgumentException e) {
                refusals.add(e);
            }
        });
        if (tests.isEmpty()) {
            throw refusals.get(0);
        }
        return tests;
    }

    private static Predicate<ScVal> test(Filter filter, FieldType type, List<String> values) {
        Filter.Operator operator = filter.test();
        if (type.isInteger() || (operator != Filter.Operator.EQUALS && type.takes("i128"))) {
            List<BigInteger> bounds = values.stream().map(filter::integer).toList();
            return value -> value instanceof ScInt number
                    && bounds.stream()
                            .anyMatch(bound -> operator.holds(number.value().compareTo(bound)));
        }
        if (operator != Filter.Operator.EQUALS) {
            throw filter.refusal("needs a field that is a number");
        }
        Set<String> spelled =
                values.stream().map(text -> spelled(filter, type, text)).collect(Collectors.toSet());
        return value -> !(value instanceof ScVoid) && spelled.contains(ScJson.text(value));
    }

    /** As the API gives it. */
    private static String spelled(Filter filter, FieldType type, String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (StrKeys.isAddress(upper) && !type.wire().equals("bool")) {
            return upper;
        }
        return switch (type.wire()) {
            case "address" -> throw filter.refusal("must be an address with a right checksum");
            case "bool" -> filter.bool(text);
            case "bytes" -> text.toLowerCase(Locale.ROOT);
            default -> text;
        };
    }

    /** The index has the addresses that are in an event's own XDR. A kept field's is not. */
    private static boolean isIndexed(FieldPath path) {
        return path.type().wire().equals("address")
                && (path.origin().isEmpty() || path.origin().equals(Observation.CALL));
    }

    boolean accept(Function<Schema, DecodedEvent> event) {
        if (schema == null) {
            return true;
        }
        DecodedEvent decoded = event.apply(schema);
        return tests.stream().allMatch(test -> test.test(decoded));
    }
}
