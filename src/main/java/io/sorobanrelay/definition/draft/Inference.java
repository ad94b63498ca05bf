package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.chain.spec.SpecType;
import io.sorobanrelay.definition.draft.Shape.Part;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The shape that some values have in common, which is one of the spec's structs where one fits. */
final class Inference {
    private static final int MAX_SIZE = 200;

    private final Declared declared;
    private final Map<Set<String>, String> structs = new HashMap<>();

    Inference(Spec spec) {
        declared = new Declared(spec);
        spec.structs()
                .forEach((name, parts) ->
                        structs.putIfAbsent(parts.stream().map(Spec.Part::name).collect(Collectors.toSet()), name));
    }

    /** One that every value fits. */
    Shape of(List<ScVal> values) {
        return of(values, 0);
    }

    private Shape of(List<ScVal> values, int depth) {
        List<ScVal> present =
                values.stream().filter(value -> !(value instanceof ScVoid)).toList();
        Shape shape = ofPresent(present, depth);
        shape = shape.size() > MAX_SIZE ? new Shape.Plain(shape.wire()) : shape;
        return present.size() < values.size() ? shape.orAbsent() : shape;
    }

    private Shape ofPresent(List<ScVal> values, int depth) {
        List<String> wires = values.stream().map(ScVal::typeName).distinct().toList();
        if (wires.size() != 1) {
            boolean integers = !values.isEmpty() && values.stream().allMatch(ScInt.class::isInstance);
            boolean texts = !values.isEmpty() && values.stream().allMatch(ScText.class::isInstance);
            return integers ? new Shape.Plain("integer") : texts ? new Shape.Plain("text") : Shape.Plain.ANY;
        }
        String wire = wires.get(0);
        if (depth < Shape.MAX_DEPTH && wire.equals("map")) {
            return map(values, depth);
        }
        if (depth < Shape.MAX_DEPTH && wire.equals("vec")) {
            return vector(values.stream().map(ScVec.class::cast).toList(), depth);
        }
        return FieldType.isWire(wire) ? new Shape.Plain(wire) : Shape.Plain.ANY;
    }

    /** A struct's keys are symbols. A map with other keys holds data in them. */
    static boolean isStruct(ScVal value) {
        return value instanceof ScMap map
                && map.entries().stream()
                        .allMatch(entry -> entry.key() instanceof ScText key
                                && key.symbol()
                                && Field.NAME.matcher(key.value()).matches());
    }

    private Shape map(List<ScVal> maps, int depth) {
        if (!maps.stream().allMatch(Inference::isStruct)) {
            return new Shape.Plain("map");
        }
        Set<String> keys = new LinkedHashSet<>();
        maps.forEach(map -> ((ScMap) map).entries().forEach(entry -> keys.add(ScJson.text(entry.key()))));
        if (keys.isEmpty() || keys.size() > Shape.MAX_PARTS) {
            return new Shape.Plain("map");
        }
        return Optional.ofNullable(structs.get(keys))
                .map(name -> declared.shape(new SpecType.Named(name)))
                .filter(shape -> maps.stream().allMatch(shape::fits))
                .orElseGet(() -> new Shape.Composite(
                        "",
                        false,
                        keys.stream()
                                .map(key -> new Part(
                                        key,
                                        of(
                                                maps.stream()
                                                        .map(map -> Shape.at(map, 0, key))
                                                        .toList(),
                                                depth + 1)))
                                .toList()));
    }

    private Shape vector(List<ScVec> vectors, int depth) {
        List<ScVal> items =
                vectors.stream().flatMap(vector -> vector.items().stream()).toList();
        if (items.stream().map(ScVal::typeName).distinct().count() <= 1) {
            return items.isEmpty() ? new Shape.Plain("vec") : new Shape.Items(of(items, depth + 1));
        }
        // An enum's value begins with the name of its variant, and those that were not seen can hold anything.
        boolean variants = depth > 0 && vectors.stream().allMatch(vector -> vector.at(0) instanceof ScText);
        return variants || vectors.stream().anyMatch(vector -> vector.items().size() > Shape.MAX_PARTS)
                ? new Shape.Plain("vec")
                : new Shape.Composite("", true, Names.numbered(positions(vectors, depth + 1)));
    }

    /** The shape at each position. */
    List<Shape> positions(List<ScVec> vectors, int depth) {
        int length =
                vectors.stream().mapToInt(vector -> vector.items().size()).max().orElse(0);
        return IntStream.range(0, Math.min(length, Shape.MAX_PARTS))
                .mapToObj(i -> of(vectors.stream().map(vector -> vector.at(i)).toList(), depth))
                .toList();
    }
}
