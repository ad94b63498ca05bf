package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.schema.DecodedEvent.Matched;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a definition adds to one kind of event, in this order.
 *
 * @param kept the fields of the event that named the contract
 * @param counted the fields that hold an amount whose token the event names
 */
public record Derivation(List<Field> kept, List<Field> counted, List<Computed> computed) {
    public static final Derivation NONE = new Derivation(List.of(), List.of(), List.of());

    /** @param formula gives void when it has no result */
    public record Computed(Field field, Function<DecodedEvent, ScVal> formula) {}

    boolean isEmpty() {
        return kept.isEmpty() && counted.isEmpty() && computed.isEmpty();
    }

    Stream<Field> fields() {
        return Stream.concat(kept.stream(), computed.stream().map(Computed::field));
    }

    /** Changes whenever the same event could gain other values. It is empty if nothing is added but what every wallet's movement has. */
    public String identity() {
        return Stream.concat(
                        fields().map(field -> field.name() + "=" + field.origin()),
                        counted.stream()
                                .filter(field -> !field.type().wire().equals(FieldType.AMOUNT))
                                .map(field -> field.name() + field.type().tokenFields()))
                .collect(Collectors.joining(" "));
    }

    DecodedEvent complete(DecodedEvent event, Matched read, Facts facts) {
        Map<String, ScVal> values = new LinkedHashMap<>(read.fields());
        Set<String> lacking = new TreeSet<>(read.lacking());
        Facts noting = key -> {
            // A token may answer meanwhile, and the event must be read as one that lacked it throughout.
            ScVal fact = lacking.contains(key) ? null : facts.find(key);
            if (fact == null) {
                lacking.add(key);
            }
            return fact;
        };
        for (Field field : kept) {
            values.put(
                    field.name(),
                    requireNonNullElse(
                            noting.find(Facts.keptKey(field, event.raw().contractId())), ScVoid.VOID));
        }
        Function<String, ScVal> scope = path ->
                path.equals("event.contractId") ? new ScAddress(event.raw().contractId()) : at(values::get, path);
        for (Field field : counted) {
            values.computeIfPresent(field.name(), (name, value) -> withTokens(field.type(), value, scope, noting));
        }
        DecodedEvent whole = event.reading(new Matched(read.schema(), values, lacking, Matched.WHOLE));
        computed.forEach(one -> values.put(one.field().name(), one.formula().apply(whole)));
        return whole;
    }

    /** @param scope finds a token's field: beside the amount, or else further out */
    private static ScVal withTokens(FieldType type, ScVal value, Function<String, ScVal> scope, Facts facts) {
        FieldType.TokenField named = type.token();
        Structure parts = type.structure();
        if (!type.holdsTokenAmounts()) {
            return value;
        }
        if (named != null && value instanceof ScInt amount) {
            return amount.in(token(scope.apply(named.path()), facts));
        }
        if (parts instanceof Structure.Items items && value instanceof ScVec list) {
            return new ScVec(list.items().stream()
                    .map(item -> withTokens(items.type(), item, scope, facts))
                    .toList());
        }
        if (parts instanceof Structure.Entries entries && value instanceof ScMap map) {
            return new ScMap(map.entries().stream()
                    .map(entry -> new ScEntry(
                            entry.key(),
                            withTokens(
                                    entries.value(),
                                    entries.value().fitted(entry.value()),
                                    path -> path.equals("key") ? entry.key() : scope.apply(path),
                                    facts)))
                    .toList());
        }
        if (parts != null && value instanceof ScMap map) {
            Function<String, ScVal> inner =
                    path -> map.get(path.split("\\.", 2)[0]) == null ? scope.apply(path) : at(map::get, path);
            return new ScMap(parts.fields().stream()
                    .map(part -> new ScEntry(
                            new ScText(true, part.name()),
                            withTokens(part.type(), at(map::get, part.name()), inner, facts)))
                    .toList());
        }
        return value;
    }

    private static Token token(ScVal name, Facts facts) {
        if (name instanceof ScVal.ScToken given) {
            return given.token();
        }
        String id = name instanceof ScAddress address ? address.strkey() : "";
        return id.startsWith("C") ? facts.token(id) : Token.awaited(id);
    }

    private static ScVal at(Function<String, @Nullable ScVal> fields, String path) {
        int dot = path.indexOf('.');
        ScVal first = requireNonNullElse(fields.apply(dot < 0 ? path : path.substring(0, dot)), ScVoid.VOID);
        return dot < 0 ? first : first instanceof ScMap map ? at(map::get, path.substring(dot + 1)) : ScVoid.VOID;
    }
}
