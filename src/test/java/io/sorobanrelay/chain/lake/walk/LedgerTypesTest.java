package io.sorobanrelay.chain.lake.walk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.support.Captures;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@code ledger-types.txt} to the published layout of every type that a ledger can reach. */
class LedgerTypesTest {
    /** Lines that only put marks around a published type. */
    private static final Set<String> MARKED = Set.of("Emitted", "Changed");

    private final Map<String, JsonNode> published = new HashMap<>();
    private final Set<String> compared = new HashSet<>();
    private final Deque<String> named = new ArrayDeque<>();

    @Test
    void theTableAgreesWithThePublishedLayouts() throws IOException {
        Captures.layouts().forEach(type -> published.put(type.path("name").asText(), type));
        // The captured layouts are those of protocol 28. These cases are from CAP-84 and CAP-88.
        addCase("SCAddress", 5, "uint64", "Hash");
        addCase("StellarValueExt", 3, "uint64", "LedgerCloseValueSignature");
        addCase("StellarValueExt", 4, "uint64", "StellarValueProposedValue");
        named.add("LedgerCloseMeta");
        while (!named.isEmpty()) {
            String name = named.remove();
            if (compared.add(name)) {
                assertThat(ours(XdrType.named(name))).as(name).isEqualTo(theirs(published.get(name)));
            }
        }
        Set<String> listed = Resources.text("ledger-types.txt")
                .lines()
                .filter(line -> line.matches("\\w+ = .*"))
                .map(line -> line.split(" ", 2)[0])
                .collect(Collectors.toSet());
        assertThat(compared).hasSizeGreaterThan(200);
        assertThat(listed)
                .as("no line is left over")
                .filteredOn(name -> !MARKED.contains(name))
                .containsExactlyInAnyOrderElementsOf(compared);
    }

    private void addCase(String union, int value, String... fields) {
        String name = Map.of(3, "StellarValueSignedMs", 4, "StellarValueProposedMs", 5, "MuxedContract")
                .get(value);
        ObjectNode struct = Json.object().put("kind", "struct").put("name", name);
        published.put(name, struct);
        Stream.of(fields)
                .forEach(field -> struct.withArrayProperty("fields")
                        .addObject()
                        .putObject("type")
                        .put("kind", "ref")
                        .put("name", field));
        ObjectNode arm = ((ArrayNode) published.get(union).path("arms")).addObject();
        arm.putArray("cases").addObject().put("value", value);
        arm.set("type", struct);
    }

    /** A dot for every four bytes, and a name for any type that has a line. */
    private static Object ours(XdrType type) {
        if (type.kind == XdrType.Kind.STRUCT) {
            return fields(type);
        }
        Map<Integer, String> arms = new TreeMap<>();
        IntStream.range(0, type.parts.length)
                .filter(i -> type.parts[i] != null)
                .forEach(i -> arms.put(
                        type.number + i,
                        type.name.equals(type.part(i).name) && type.part(i).kind == XdrType.Kind.STRUCT
                                ? fields(type.part(i))
                                : item(type.part(i))));
        return arms;
    }

    private static String fields(XdrType struct) {
        return Stream.of(struct.parts).map(LedgerTypesTest::item).collect(Collectors.joining());
    }

    private static String item(XdrType type) {
        return switch (type.kind) {
            case FIXED -> type.number % 4 == 0 ? ".".repeat(type.number / 4) : "unaligned";
            case MARK -> "";
            case BYTES -> "<bytes>";
            case LIST -> "[" + item(type.part(0)) + "]";
            case OPTIONAL -> "(" + item(type.part(0)) + ")";
            case STRUCT, UNION -> MARKED.contains(type.name) ? fields(type) : "<" + type.name + ">";
        };
    }

    private Object theirs(JsonNode type) {
        if (type.has("fields")) {
            return type.path("fields")
                    .valueStream()
                    .map(field -> layout(field.path("type")))
                    .collect(Collectors.joining());
        }
        Map<Integer, String> arms = new TreeMap<>();
        type.path("arms")
                .forEach(arm -> arm.path("cases")
                        .forEach(one ->
                                arms.put(one.path("value").asInt(), arm.has("type") ? layout(arm.path("type")) : "")));
        return arms;
    }

    private String layout(JsonNode type) {
        String fixed = fixed(type);
        if (fixed != null) {
            return fixed;
        }
        return switch (type.path("kind").asText()) {
            case "string", "opaque_var" -> "<bytes>";
            case "var_array" -> "[" + layout(type.path("element")) + "]";
            case "optional" -> "(" + layout(type.path("element")) + ")";
            case "array" ->
                layout(type.path("element")).repeat(type.path("count").asInt());
            case "typedef" -> layout(type.path("type"));
            case "ref" -> layout(published.get(type.path("name").asText()));
            default -> {
                named.add(type.path("name").asText());
                yield "<" + type.path("name").asText() + ">";
            }
        };
    }

    /** Null for a type with a length or a union in it. A union of one size may still gain a case. */
    private String fixed(JsonNode type) {
        return switch (type.path("kind").asText()) {
            case "int", "unsigned_int", "bool", "enum" -> ".";
            case "hyper", "unsigned_hyper" -> "..";
            case "opaque_fixed" -> ".".repeat((type.path("size").asInt() + 3) / 4);
            case "typedef" -> fixed(type.path("type"));
            case "ref" -> fixed(published.get(type.path("name").asText()));
            case "array" ->
                Optional.ofNullable(fixed(type.path("element")))
                        .map(one -> one.repeat(type.path("count").asInt()))
                        .orElse(null);
            case "struct" -> {
                List<String> fields = type.path("fields")
                        .valueStream()
                        .map(field -> fixed(field.path("type")))
                        .toList();
                yield fields.contains(null) ? null : String.join("", fields);
            }
            default -> null;
        };
    }
}
