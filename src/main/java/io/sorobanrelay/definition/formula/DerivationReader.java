package io.sorobanrelay.definition.formula;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.Derivation;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Facts;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Reads what a file adds to its events, or says at which line it is wrong. */
public final class DerivationReader {
    private static final int MAX_COMPUTED = 20;
    private static final int DECIMALS = 18;

    /** A result of more than 100 digits is absent, so that computed fields cannot grow without end by using each other. */
    private static final BigInteger TOO_LARGE = BigInteger.TEN.pow(100);

    private DerivationReader() {}

    /** @param kept the fields that every event has of the event which named its contract */
    public static Schema read(Schema schema, YamlNode file, List<Field> kept, Facts facts) {
        Map<String, EventSchema> events = new LinkedHashMap<>();
        schema.events()
                .forEach((name, event) -> events.put(
                        name, event.with(derivation(event, file.children("types"), event.nodeIn(file), kept))));
        return schema.with(events, facts);
    }

    private static Derivation derivation(
            EventSchema event, Collection<YamlNode> types, YamlNode node, List<Field> kept) {
        Map<String, Field> fields = Field.byName(event.ownFields());
        for (Field field : kept) {
            if (fields.putIfAbsent(field.name(), field) != null) {
                throw node.error(
                        event.name() + " has a field " + field.name() + " of its own, so `keep` cannot give it one");
            }
        }
        List<Field> counted = fields.values().stream()
                .filter(field -> field.type().holdsTokenAmounts())
                .toList();
        counted.forEach(field -> checkTokens(types, node, field.name(), field.type(), fields));
        List<Derivation.Computed> computed = new ArrayList<>();
        for (YamlNode given : node.children("computed")) {
            Derivation.Computed one = computed(given, fields);
            if (fields.putIfAbsent(given.name(), one.field()) != null) {
                throw given.error(event.name() + " has a field " + given.name() + " already");
            }
            computed.add(one);
            if (computed.size() > MAX_COMPUTED) {
                throw given.error("an event has at most " + MAX_COMPUTED + " computed fields");
            }
        }
        return new Derivation(kept, counted, computed);
    }

    /** @param scope the fields beside it, and those further out */
    private static void checkTokens(
            Collection<YamlNode> types, YamlNode event, String name, FieldType type, Map<String, Field> scope) {
        FieldType.TokenField token = type.token();
        Structure parts = type.structure();
        if (token != null && type.isTokenAmount()) {
            FieldType named =
                    FieldPath.find(token.path(), scope).map(FieldPath::type).orElse(null);

            if (named == null || !(named.takes("address") || named.wire().equals(FieldType.ASSET))) {
                YamlNode where = types.stream()
                        .flatMap(own -> own.isMap() ? own.find("token").stream() : Stream.empty())
                        .filter(given -> given.text().equals(token.path()))
                        .findFirst()
                        .orElse(event);
                throw where.error(
                        "the amount " + name + " of " + event.name() + " has `token: " + token.path()
                                + "`, but that event has no address field " + token.path()
                                + ". `token` names a field or event.contractId. Give the amount another type in that event, or `keep` the field if a factory's event has it");
            }
        } else if (parts != null) {
            Map<String, Field> inner = new LinkedHashMap<>(scope);
            if (parts instanceof Structure.Entries entries) {
                inner.put("key", new Field("key", entries.key()));
                checkTokens(types, event, name, entries.value(), inner);
            } else if (!(parts instanceof Structure.Items)) {
                inner.putAll(Field.byName(parts.fields()));
            }
            parts.fields().forEach(part -> checkTokens(types, event, name, part.type(), inner));
        }
    }

    private static Derivation.Computed computed(YamlNode node, Map<String, Field> fields) {
        Formula formula = new Formula(node.isMap() ? node.get("formula") : node, fields);
        Optional<YamlNode> options =
                Optional.of(node).filter(YamlNode::isMap).map(map -> map.allowing("formula", "decimals", "symbol"));
        int decimals = options.flatMap(map -> map.find("decimals"))
                .map(given -> given.count(FieldTypes.MAX_DECIMALS))
                .orElse(DECIMALS);
        String symbol =
                options.flatMap(map -> map.find("symbol")).map(YamlNode::text).orElse("");
        FieldType type = FieldType.inUnits("integer", decimals, symbol).asOptional();
        Field field = new Field(
                Field.nameOf(node),
                formula.token()
                        .map(path -> type.with(new FieldType.TokenField(path, FieldType.TokenField.Use.SEPARATES)))
                        .orElse(type),
                DigestUtils.sha256Hex(formula.identity() + decimals));
        return new Derivation.Computed(field, event -> {
            Fraction result = formula.in(EventValues.of(event));
            BigInteger units = result == null ? TOO_LARGE : result.rounded(decimals);
            return units.abs().compareTo(TOO_LARGE) < 0 ? new ScInt(IntType.I256, units) : ScVoid.VOID;
        });
    }
}
