package io.sorobanrelay.definition.condition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.schema.DecodedEvent;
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
 * A value of an event: a field, a part of one, or one of the facts that every event has.
 *
 * @param steps empty for such a fact
 * @param origin of its field
 * @param token where the token of an amount is named, if a path leads there
 */
public record FieldPath(
        String name,
        List<String> steps,
        FieldType type,
        String origin,
        @Nullable FieldPath token) {
    static final String ELEMENT = "";

    /** The API shows a map that is keyed by addresses or numbers as a list of {@code {key, value}}, which no path goes into. */
    private static final Pattern ENTRY = Pattern.compile("key|\\d+|[A-Z][A-Z2-7]{55,68}");

    /** Inside a map whose parts are not declared, a path is taken on trust, unless it could only mean an entry. */
    public static Optional<FieldPath> find(String name, Map<String, Field> fields) {
        return follow(name, fields)
                .map(path -> path.type.token() != null && path.type.token().use() != FieldType.TokenField.Use.SHOWS
                        ? new FieldPath(name, path.steps, path.type, path.origin, tokenOf(path, fields))
                        : path)
                .or(() -> EventFact.named(name).map(fact -> new FieldPath(name, List.of(), fact.type(), "", null)));
    }

    private static Optional<FieldPath> follow(String name, Map<String, Field> fields) {
        List<String> steps = List.of(name.split("\\.", -1));
        Field root = fields.get(steps.get(0));
        Optional<FieldType> type = Optional.ofNullable(root).map(Field::type);
        for (String step : steps.subList(1, steps.size())) {
            type = type.flatMap(whole -> part(whole, step));
        }
        return type.map(
                found -> new FieldPath(name, steps, found, requireNonNull(root).origin(), null));
    }

    /** One path for the fields of this name in several events. Its identity changes when any of theirs does. */
    public static FieldPath shared(List<FieldPath> paths) {
        FieldPath first = paths.get(0);
        return new FieldPath(
                first.name,
                first.steps,
                first.type,
                paths.stream().map(FieldPath::origin).collect(Collectors.joining()),
                first.token);
    }

    /** Beside the amount, or else further out. */
    private static @Nullable FieldPath tokenOf(FieldPath amount, Map<String, Field> fields) {
        String named = requireNonNull(amount.type.token()).path();
        for (int depth = amount.steps.size() - 1; depth >= 0; depth--) {
            Optional<FieldPath> found =
                    follow(String.join(".", amount.steps.subList(0, depth)) + (depth == 0 ? "" : ".") + named, fields);
            if (found.isPresent()) {
                return found.get();
            }
        }
        return EventFact.named(named).isPresent() ? find(named, fields).orElseThrow() : null;
    }

    /** The same for as long as it leads to the same value. It is the bare name for whatever the contract itself emits. */
    public String identity() {
        FieldType.TokenField named = type.token();
        return name
                + (origin.isEmpty() ? "" : "=" + origin)
                + (named == null || !type.isTokenAmount() || type.wire().equals(FieldType.AMOUNT)
                        ? ""
                        : " in " + (token == null ? named.path() : token.identity()));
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
                        + " Write `each: " + whole + "` in a rule or an alert, or `" + whole
                        + ": {some: …}` in a condition. A map's entry has `key` and `value`."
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
                return Stream.of(path + " (a list, for `each` or `some`)");
            }
            return parts == null || parts instanceof Structure.Entries
                    ? Stream.of(path)
                    : paths(path + ".", parts.fields());
        });
    }

    /** Void when it is absent. */
    public ScVal in(EventValues event) {
        if (steps.isEmpty()) {
            return event.event() == null
                    ? ScVoid.VOID
                    : EventFact.named(name).orElseThrow().of(event.event());
        }
        ScVal value = event.fields().get(steps.get(0));
        for (String step : steps.subList(1, steps.size())) {
            value = value instanceof ScMap map ? map.get(step) : null;
        }
        return requireNonNullElse(value, ScVoid.VOID);
    }

    /** For a path that an alert keeps for all of its events, each of which may give the name another type. It is too slow for conditions. */
    public FieldType declaredIn(EventValues event) {
        return event.event() != null && event.event().reading() instanceof DecodedEvent.Matched matched
                ? find(name, Field.byName(matched.schema().allFields()))
                        .map(FieldPath::type)
                        .orElse(type)
                : type;
    }

    /** Null unless it is an amount whose token the event names. The amount itself may be absent. */
    public @Nullable Token tokenIn(EventValues event) {
        if (!type.isTokenAmount()) {
            return null;
        }
        if (in(event) instanceof ScInt amount && amount.token() != null) {
            return amount.token();
        }
        ScVal named = token == null ? ScVoid.VOID : token.in(event);
        return named instanceof ScVal.ScToken given
                ? given.token()
                : Token.awaited(named instanceof ScAddress address ? address.strkey() : "");
    }

    /** The id of the token that it is an amount of, or is computed from alone. Null if there is none. */
    public @Nullable String tokenId(EventValues event) {
        Token unit = tokenIn(event);
        return unit != null ? unit.id() : token == null ? null : ScJson.text(token.in(event));
    }

    /** With the decimals and symbol that it has in this event. */
    public FieldType typeIn(EventValues event) {
        Token unit = tokenIn(event);
        return unit == null ? type : type.in(unit);
    }

    /** As readers see it, with its decimals. Null unless it is a number whose decimals are known. */
    public @Nullable BigDecimal number(EventValues event) {
        ScVal value = in(event);
        if (value instanceof ScInt number) {
            Token unit = tokenIn(event);
            return unit != null && unit.isAwaited()
                    ? null
                    : new BigDecimal(number.value(), unit == null ? type.decimals() : unit.decimals());
        }
        return value instanceof ScVal.ScDecimal number ? number.value() : null;
    }

    /** Whether it may yet get a value, or decimals, when some fact becomes known. */
    public boolean isUnsettled(EventValues event) {
        ScVal value = in(event);
        return value instanceof ScVoid
                ? !origin.isEmpty() && event.lacksFacts()
                : type.isTokenAmount() && requireNonNull(tokenIn(event)).isAwaited();
    }
}
