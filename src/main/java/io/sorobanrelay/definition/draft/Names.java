package io.sorobanrelay.definition.draft;

import io.sorobanrelay.definition.schema.Field;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Makes names for a file out of text from the chain. One instance gives no name twice. */
final class Names {
    private static final int MAX_CHARS = 48;

    private final Set<String> taken;

    Names(Collection<String> taken) {
        this.taken = new HashSet<>(taken);
    }

    /** {@code RoleGranted} and {@code role granted} both give {@code role_granted}. */
    static String snake(String text) {
        String name = text.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_")
                .replaceAll("[^A-Za-z0-9]+", "_")
                .replaceAll("^_|_$", "")
                .toLowerCase(Locale.ROOT);
        return name.substring(0, Math.min(name.length(), MAX_CHARS));
    }

    /** The first that is free, or else the last with a number. One that is a name already keeps its spelling. */
    String take(String... wishes) {
        String name = "";
        for (String wish : wishes) {
            name = wish.length() <= MAX_CHARS && Field.NAME.matcher(wish).matches() ? wish : snake(wish);
            name = Field.NAME.matcher(name).matches() ? name : ("value_" + name).replaceAll("_$", "");
            if (taken.add(name)) {
                return name;
            }
        }
        int number = 2;
        while (!taken.add(name + "_" + number)) {
            number++;
        }
        return name + "_" + number;
    }

    /** A map's key, which cannot be changed. */
    String keep(String key) {
        taken.add(key);
        return key;
    }

    /** A name that says only what kind of value it is. */
    String takeFor(Shape shape) {
        return take(
                switch (shape.wire()) {
                    case "address" -> "address";
                    case "i128", "u128", "i256", "u256" -> "amount";
                    case "u32", "i32", "u64", "i64", "integer" -> "number";
                    case "timepoint" -> "time";
                    case "bool" -> "flag";
                    case "string", "symbol", "text" -> "text";
                    case "vec" -> "items";
                    default -> "value";
                });
    }

    /** Parts that have no names of their own. */
    static List<Shape.Part> numbered(List<Shape> shapes) {
        Names names = new Names(List.of());
        return shapes.stream()
                .map(shape -> new Shape.Part(names.takeFor(shape), shape))
                .toList();
    }
}
