package io.sorobanrelay.definition.condition;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value of an event: a field, a part of one, or the contract that emitted it.
 *
 * @param steps empty for the contract
 */
public record FieldPath(String name, List<String> steps, FieldType type) {
    static final String ELEMENT = "";

    private static final String CONTRACT_ID = "event.contractId";

    /** The API shows a map that is keyed by addresses or numbers as a list of {@code {key, value}}, which no path goes into. */
    private static final Pattern ENTRY = Pattern.compile("key|\\d+|[A-Z][A-Z2-7]{55,68}");

    /** Inside a map whose parts are not declared, a path is taken on trust, unless it could only mean an entry. */
    public static Optional<FieldPath> find(String name, Map<String, Field> fields) {
        List<String> steps = List.of(name.split("\\.", -1));
        Optional<FieldType> type = Optional.ofNullable(fields.get(steps.get(0))).map(Field::type);
        for (String step : steps.subList(1, steps.size())) {
            type = type.flatMap(whole -> part(whole, step));
        }
        return type.map(found -> new FieldPath(name, steps, found))
                .or(() -> Optional.of(new FieldPath(name, List.of(), FieldType.plain("address")))
                        .filter(contract -> name.equals(CONTRACT_ID)));
    }

    private static Optional<FieldType> part(FieldType whole, String name) {
        Structure structure = whole.structure();
        if (structure == null) {
            return whole.takes("map") && !ENTRY.matcher(name).matches()
                    ? Optional.of(FieldType.plain("any"))
                    : Optional.empty();
        }
        return structure.fields().stream()
                .filter(field -> field.name().equals(name) && !(structure instanceof Structure.Items))
                .map(Field::type)
                .findFirst();
    }

    /** For a name that {@link #find} does not find. */
    public static OperatorError unknown(YamlNode where, String name, Collection<Map<String, Field>> events) {
        for (int end = name.lastIndexOf('.'); end > 0; end = name.lastIndexOf('.', end - 1)) {
            String whole = name.substring(0, end);
            if (events.stream()
                    .flatMap(fields -> find(whole, fields).stream())
                    .map(FieldPath::type)
                    .anyMatch(FieldPath::hasItems)) {
                return where.error("`" + name
                        + "` would never match, since a path cannot go into the items of a list or the entries of a map."
                        + " In a condition, write `" + whole
                        + ": {some: …}`, where a map's entry has `key` and `value`."
                        + " If the map has named parts, declare them as its `fields`");
            }
        }
        String known = events.stream()
                .flatMap(fields -> paths("", fields.values()))
                .distinct()
                .collect(Collectors.joining(", "));
        return where.error((events.size() == 1 ? "this event has no field `" : "none of these events has a field `")
                + name
                + (events.size() == 1 ? "`; it has " : "`; they have ")
                + (known.isEmpty() ? "none" : known));
    }

    private static boolean hasItems(FieldType type) {
        Structure parts = type.structure();
        return parts == null
                ? type.takes("map") || type.takes("vec")
                : parts instanceof Structure.Items || parts instanceof Structure.Entries;
    }

    private static Stream<String> paths(String prefix, Collection<Field> fields) {
        return fields.stream().flatMap(field -> {
            Structure parts = field.type().structure();
            String path = prefix + field.name();
            if (parts instanceof Structure.Items) {
                return Stream.of(path + " (a list, for `some`)");
            }
            return parts == null || parts instanceof Structure.Entries
                    ? Stream.of(path)
                    : paths(path + ".", parts.fields());
        });
    }

    /** Void when it is absent. */
    public ScVal in(EventValues event) {
        if (steps.isEmpty()) {
            return new ScAddress(event.contractId());
        }
        ScVal value = event.fields().get(steps.get(0));
        for (String step : steps.subList(1, steps.size())) {
            value = value instanceof ScMap map ? map.get(step) : null;
        }
        return requireNonNullElse(value, ScVoid.VOID);
    }

    /** For a path that an alert keeps for all of its events, each of which may give the name another type. It is too slow for conditions. */
    public FieldType declaredIn(EventValues event) {
        return Optional.ofNullable(event.schema())
                .flatMap(schema -> find(
                        name,
                        schema.allFields().stream()
                                .collect(Collectors.toMap(Field::name, field -> field, (first, same) -> first))))
                .map(FieldPath::type)
                .orElse(type);
    }

    /** A wallet's movement has the decimals and symbol of its own token. */
    public FieldType typeIn(EventValues event) {
        return Optional.ofNullable(event.schema())
                .filter(schema ->
                        type.wire().equals(FieldType.AMOUNT) || type.wire().equals(FieldType.ASSET))
                .flatMap(schema -> schema.field(name))
                .map(Field::type)
                .orElse(type);
    }

    /** As readers see it, with its decimals. Null unless it is an integer. */
    public @Nullable BigDecimal number(EventValues event) {
        return in(event) instanceof ScInt number
                ? new BigDecimal(number.value(), typeIn(event).decimals())
                : null;
    }
}
