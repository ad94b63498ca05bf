package io.sorobanrelay.alert;

import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/**
 * More about an event's subject, which templates may show as {@code name.field}.
 *
 * @param fields named with the look-up's prefix
 */
public record Lookup(String name, Origin origin, List<Field> fields) {
    public static final String SUBJECT = "$subject";

    /** Where the facts are. */
    public sealed interface Origin {}

    /** The first event of this name with the same subject. */
    public record OpeningEvent(String event) implements Origin {}

    /**
     * A persistent entry of the contract.
     *
     * @param key symbols, and {@code $subject}; more than one part makes a vector
     * @param required what dotted paths in the entry must hold for any of it to be shown
     */
    public record StorageEntry(List<String> key, Map<String, String> required) implements Origin {
        /** Empty for a subject of a type that cannot be a key. */
        public Optional<SCVal> keyFor(ScVal subject) {
            return ScEncoder.encode(subject).map(encoded -> {
                List<SCVal> parts = key.stream()
                        .map(part -> part.equals(SUBJECT) ? encoded : Scv.toSymbol(part))
                        .toList();
                return parts.size() == 1 ? parts.get(0) : Scv.toVec(parts);
            });
        }

        /** A path that is missing hides the entry too, so that a change in the contract cannot reveal what was private. */
        public boolean mayShow(ScVal entry) {
            return required.entrySet().stream()
                    .allMatch(rule -> ScJson.of(entry)
                            .at("/" + rule.getKey().replace('.', '/'))
                            .asText("")
                            .equalsIgnoreCase(rule.getValue()));
        }
    }

    static Lookup read(YamlNode node, Schema schema, FieldTypes types) {
        if (!Field.NAME.matcher(node.name()).matches() || node.name().equals("event")) {
            throw node.error("a look-up's name is letters, digits and _, and is not `event`");
        }
        if (node.allowing("event", "storage", "fields", "onlyIf").find("event").isPresent()) {
            YamlNode named = node.allowing("event").get("event");
            EventSchema opening = schema.events().get(named.text());
            if (opening == null || opening.subject() == null) {
                throw named.error("there is no event `" + named.text() + "` with a subject");
            }
            return of(node.name(), new OpeningEvent(named.text()), opening.allFields().stream());
        }
        List<String> key = node.get("storage").items().stream()
                .map(part ->
                        part.as(Parsers.matching("\\w{1,32}|\\$subject", "must be a list of symbols and $subject")))
                .toList();
        if (!key.contains(SUBJECT)) {
            throw node.get("storage").error("the key must hold $subject");
        }
        Map<String, String> required =
                node.children("onlyIf").stream().collect(Collectors.toMap(YamlNode::name, YamlNode::text));
        return of(
                node.name(),
                new StorageEntry(key, required),
                node.get("fields").entries().values().stream().map(field -> Field.read(field, types)));
    }

    private static Lookup of(String name, Origin origin, Stream<Field> fields) {
        UnaryOperator<Field> prefixed =
                field -> new Field(name + "." + field.name(), field.type().asOptional());
        return new Lookup(name, origin, fields.map(prefixed).toList());
    }

    /** The declared fields that the values hold with the right type, under the names that templates use. */
    public Map<String, ScVal> pick(Function<String, @Nullable ScVal> values) {
        Map<String, ScVal> picked = new HashMap<>();
        for (Field field : fields) {
            ScVal value = values.apply(field.name().substring(name.length() + 1));
            if (value != null && origin instanceof OpeningEvent) {
                // The schema has checked and named it already.
                picked.put(field.name(), value);
            } else if (value != null && field.type().mismatch(value, XdrReader.MAX_BYTES) == null) {
                picked.put(field.name(), field.type().named(value));
            }
        }
        return picked;
    }
}
