package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A type as a draft gives it. */
sealed interface Shape {

    /** Past these a value is left whole, which keeps a draft readable and within a file's limits. */
    int MAX_DEPTH = 5;

    int MAX_PARTS = 40;

    /** A valid and, among its siblings, unique name. */
    record Part(String name, Shape shape) {}

    record Plain(String wire) implements Shape {
        static final Shape ANY = new Plain("any");
    }

    record Maybe(Shape present) implements Shape {}

    record Items(Shape item) implements Shape {}

    /**
     * @param name what the spec calls it, or empty
     * @param positional a vector, and not a map
     */
    record Composite(String name, boolean positional, List<Part> parts) implements Shape {}

    record Labelled(String name, Map<Long, String> labels) implements Shape {}

    default Shape orAbsent() {
        return this instanceof Maybe || equals(Plain.ANY) ? this : new Maybe(this);
    }

    default String wire() {
        if (this instanceof Maybe maybe) {
            return maybe.present().wire();
        }
        if (this instanceof Composite composite && !composite.positional()) {
            return "map";
        }
        return this instanceof Labelled ? "u32" : "vec";
    }

    /** How many types it is made of, itself included. */
    default int size() {
        if (this instanceof Composite composite) {
            return 1
                    + composite.parts().stream()
                            .mapToInt(part -> part.shape().size())
                            .sum();
        }
        if (this instanceof Maybe maybe) {
            return maybe.present().size();
        }
        return this instanceof Items items ? 1 + items.item().size() : 1;
    }

    default boolean fits(ScVal value) {
        if (this instanceof Maybe maybe) {
            return value instanceof ScVoid || maybe.present().fits(value);
        }
        if (this instanceof Items items && value instanceof ScVec list) {
            return list.items().stream().allMatch(items.item()::fits);
        }
        if (this instanceof Composite composite && wire().equals(value.typeName())) {
            List<Part> parts = composite.parts();
            return IntStream.range(0, parts.size())
                    .allMatch(i ->
                            parts.get(i).shape().fits(at(value, i, parts.get(i).name())));
        }
        return equals(Plain.ANY) || wire().equals(value.typeName());
    }

    /** A vector's item or a map's entry, or void. */
    static ScVal at(ScVal whole, int position, String name) {
        ScVal part =
                whole instanceof ScVec list ? list.at(position) : whole instanceof ScMap map ? map.get(name) : null;
        return part == null ? ScVoid.VOID : part;
    }
}
