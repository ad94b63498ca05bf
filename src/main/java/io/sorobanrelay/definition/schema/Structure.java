package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The declared parts of a vector or a map. */
public sealed interface Structure {
    /** A vector with named positions. Further ones are ignored, so that a contract may add some. */
    record Tuple(List<Field> fields) implements Structure {
        @Override
        public @Nullable String mismatch(ScVal value, int maxChars) {
            return Structure.firstMisfit(fields, i -> ((ScVec) value).at(i), maxChars);
        }

        @Override
        public ScVal named(ScVal value) {
            return Structure.map(fields, i -> fields.get(i).type().named(((ScVec) value).at(i)));
        }
    }

    /** A map with text keys. Further keys are ignored. */
    record Struct(List<Field> fields) implements Structure {
        @Override
        public @Nullable String mismatch(ScVal value, int maxChars) {
            return Structure.firstMisfit(fields, i -> part(value, i), maxChars);
        }

        @Override
        public ScVal named(ScVal value) {
            return Structure.map(fields, i -> fields.get(i).type().named(part(value, i)));
        }

        private ScVal part(ScVal value, int index) {
            return requireNonNullElse(((ScMap) value).get(fields.get(index).name()), ScVoid.VOID);
        }
    }

    /** A vector of one type. */
    record Items(FieldType type) implements Structure {
        @Override
        public List<Field> fields() {
            return List.of(new Field("items", type));
        }

        @Override
        public @Nullable String mismatch(ScVal value, int maxChars) {
            List<ScVal> items = ((ScVec) value).items();
            for (int i = 0; i < items.size(); i++) {
                String mismatch = type.mismatch(items.get(i), maxChars);
                if (mismatch != null) {
                    return "item " + (i + 1) + " " + mismatch;
                }
            }
            return null;
        }

        @Override
        public ScVal named(ScVal value) {
            return new ScVec(((ScVec) value).items().stream().map(type::named).toList());
        }

        @Override
        public ScVal sample(String name) {
            return new ScVec(List.of(type.sample(name)));
        }
    }

    /** A map whose keys are data, such as addresses. It has no named parts, and its entries are not checked, so declaring them changes no stored event. */
    record Entries(FieldType key, FieldType value) implements Structure {
        @Override
        public List<Field> fields() {
            return List.of();
        }

        @Override
        public @Nullable String mismatch(ScVal map, int maxChars) {
            return null;
        }

        @Override
        public ScVal named(ScVal map) {
            return map;
        }
    }

    List<Field> fields();

    /** @param value a vector or a map, as the structure needs */
    @Nullable
    String mismatch(ScVal value, int maxChars);

    /** A value that fits, with each tuple in it turned into a map of its names. */
    ScVal named(ScVal value);

    default ScVal sample(String name) {
        return map(fields(), i -> fields().get(i).type().sample(fields().get(i).name()));
    }

    private static @Nullable String firstMisfit(List<Field> fields, IntFunction<ScVal> part, int maxChars) {
        for (int i = 0; i < fields.size(); i++) {
            String mismatch = fields.get(i).type().mismatch(part.apply(i), maxChars);
            if (mismatch != null) {
                return "part " + fields.get(i).name() + " " + mismatch;
            }
        }
        return null;
    }

    private static ScMap map(List<Field> fields, IntFunction<ScVal> part) {
        return new ScMap(IntStream.range(0, fields.size())
                .mapToObj(i -> new ScEntry(new ScText(true, fields.get(i).name()), part.apply(i)))
                .toList());
    }
}
