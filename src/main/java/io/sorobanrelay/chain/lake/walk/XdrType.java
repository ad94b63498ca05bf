package io.sorobanrelay.chain.lake.walk;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type of {@code ledger-types.txt}. */
final class XdrType {
    enum Kind {
        FIXED,
        BYTES,
        LIST,
        OPTIONAL,
        STRUCT,
        UNION,
        MARK
    }

    enum Mark {
        LEDGER,
        TIME,
        TRANSACTION,
        OUTCOME,
        OPERATION,
        STAGE,
        EVENT,
        EMITTED,
        // From here on they are for storage.
        CHANGE,
        CHANGED,
        CHANGES,
        // And from here on for calls.
        ENVELOPE,
        BUMP,
        SENDER,
        SENT,
        INVOCATION,
        SIGNED,
        DIAGNOSTIC,
        DIAGNOSED;

        boolean isFor(boolean storage, boolean calls) {
            return compareTo(ENVELOPE) >= 0 ? calls : compareTo(CHANGE) < 0 || storage;
        }
    }

    private static final Map<String, XdrType> NAMED = new HashMap<>();

    static {
        List<String[]> lines = Resources.text("ledger-types.txt")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" = ", 2))
                .toList();
        // Types refer to each other in circles, so all are made before any is filled in.
        lines.forEach(line ->
                NAMED.put(line[0], new XdrType(line[1].contains(":") ? Kind.UNION : Kind.STRUCT, line[0], 0)));
        lines.forEach(line -> named(line[0]).define(line[1]));
    }

    final Kind kind;
    final String name;
    /** A size in bytes, or a union's lowest case. */
    int number;
    /** A struct's fields, the one type of a list's items, or what follows each of a union's cases from its lowest on. */
    @Nullable
    XdrType[] parts;

    private final @Nullable Mark mark;

    private XdrType(Kind kind, String name, int number, XdrType... parts) {
        this.kind = kind;
        this.name = name;
        this.number = number;
        this.parts = parts;
        this.mark = kind == Kind.MARK ? Mark.valueOf(name.substring(1).toUpperCase(Locale.ROOT)) : null;
    }

    static XdrType named(String name) {
        return requireNonNull(NAMED.get(name), name);
    }

    private void define(String text) {
        if (kind == Kind.STRUCT) {
            parts = items(text);
            return;
        }
        TreeMap<Integer, XdrType> arms = new TreeMap<>();
        for (String arm : text.split(" \\| ", -1)) {
            String[] halves = arm.split(":", 2);
            XdrType[] items = items(halves[1]);
            XdrType body = items.length == 1
                    ? items[0]
                    : new XdrType(items.length == 0 ? Kind.FIXED : Kind.STRUCT, name, 0, items);
            for (String cases : halves[0].split(" ", -1)) {
                String[] ends = cases.split("\\.\\.", -1);
                IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .forEach(value -> arms.put(value, body));
            }
        }
        number = arms.firstKey();
        parts = IntStream.rangeClosed(number, arms.lastKey())
                .mapToObj(arms::get)
                .toArray(XdrType[]::new);
    }

    private static XdrType[] items(String text) {
        return Stream.of(text.split(" ", -1))
                .filter(item -> !item.isEmpty())
                .map(XdrType::item)
                .toArray(XdrType[]::new);
    }

    private static XdrType item(String text) {
        if (text.endsWith("*") || text.endsWith("?")) {
            return new XdrType(
                    text.endsWith("*") ? Kind.LIST : Kind.OPTIONAL,
                    text,
                    0,
                    item(text.substring(0, text.length() - 1)));
        }
        if (text.startsWith("@")) {
            return new XdrType(Kind.MARK, text, 0);
        }
        if (Character.isDigit(text.charAt(0))) {
            return new XdrType(Kind.FIXED, text, Integer.parseInt(text));
        }
        return text.equals("bytes") ? new XdrType(Kind.BYTES, text, 0) : named(text);
    }

    XdrType part(int index) {
        return requireNonNull(parts[index]);
    }

    Mark mark() {
        return requireNonNull(mark);
    }
}
