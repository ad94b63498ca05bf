package io.sorobanrelay.chain.spec;

import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrInput;
import io.sorobanrelay.chain.spec.Spec.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code SCSpecEntry} values, one after another. The SDK knows no events, and allocates what the bytes claim. */
public final class SpecReader {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_DOC_BYTES = 1024;

    /** A type's or an event's name can hold the path of its module. */
    private static final int MAX_NAME_BYTES = 1024;

    /** By discriminant. The empty ones are unassigned. */
    private static final List<String> PLAIN = List.of(
            "any,bool,any,any,u32,i32,u64,i64,timepoint,duration,u128,i128,u256,i256,bytes,,string,symbol,,address,address"
                    .split(",", -1));

    private final XdrInput in;
    private final Spec spec = new Spec(
            new LinkedHashMap<>(),
            new LinkedHashMap<>(),
            new LinkedHashMap<>(),
            new HashMap<>(),
            new ArrayList<>(),
            new HashMap<>());

    private SpecReader(XdrInput in) {
        this.in = in;
    }

    public static Spec read(byte[] section) throws XdrException {
        return XdrInput.parse(section, in -> {
            SpecReader reader = new SpecReader(in);
            while (in.hasMore()) {
                reader.entry();
            }
            return reader.spec;
        });
    }

    private void entry() throws XdrException {
        int kind = in.int32();
        if (kind < 0 || kind > 5) {
            throw new XdrException("unknown kind of spec entry " + kind);
        }
        String name = documentedName();
        if (kind == 0) {
            spec.functions().put(name, in.list(same -> part()));
            in.list(same -> type(0)); // outputs
            return;
        }
        // What was read is its library.
        name = in.text(MAX_NAME_BYTES);
        switch (kind) {
            case 1 -> spec.structs().put(name, in.list(same -> part()));
            case 2 ->
                spec.unions()
                        .put(
                                name,
                                in.list(same -> unionCase()).stream()
                                        .flatMap(Optional::stream)
                                        .toList());
            case 3 -> spec.enums().put(name, cases());
            // Several sets of errors can use one number.
            case 4 ->
                cases().forEach((code, error) -> spec.errors()
                        .merge(
                                code,
                                error,
                                (one, other) -> one.equals(other) || one.length() > 100 ? one : one + " or " + other));
            default -> spec.events().add(event(name));
        }
    }

    private String documentedName() throws XdrException {
        in.opaque(MAX_DOC_BYTES);
        return in.text(MAX_NAME_BYTES);
    }

    private Part part() throws XdrException {
        return new Part(documentedName(), type(0));
    }

    /** Gives its name, unless it holds data. */
    private Optional<String> unionCase() throws XdrException {
        boolean holdsValues = in.flag();
        String name = documentedName();
        if (holdsValues) {
            in.list(same -> type(0));
        }
        return Optional.of(name).filter(any -> !holdsValues);
    }

    private Map<Long, String> cases() throws XdrException {
        Map<Long, String> labels = new TreeMap<>();
        in.list(same -> Map.entry(documentedName(), Integer.toUnsignedLong(in.int32())))
                .forEach(one -> labels.put(one.getValue(), one.getKey()));
        return labels;
    }

    private Spec.Event event(String name) throws XdrException {
        List<String> prefix = in.list(same -> in.text(MAX_NAME_BYTES));
        if (prefix.size() > 2) {
            throw new XdrException("an event has " + prefix.size() + " prefix topics, where at most 2 are allowed");
        }
        List<Part> topics = new ArrayList<>();
        List<Part> data = new ArrayList<>();
        in.list(same -> Map.entry(part(), in.flag()))
                .forEach(one -> (one.getValue() ? topics : data).add(one.getKey()));
        int format = in.int32();
        if (format < 0 || format >= Spec.DataFormat.BY_NUMBER.size()) {
            throw new XdrException("unknown format " + format + " of an event's data");
        }
        return new Spec.Event(name, prefix, topics, data, Spec.DataFormat.BY_NUMBER.get(format));
    }

    private SpecType type(int depth) throws XdrException {
        if (depth > MAX_DEPTH) {
            throw new XdrException("a type is nested more than " + MAX_DEPTH + " deep");
        }
        int kind = in.int32();
        return switch (kind) {
            case 1000 -> new SpecType.Option(type(depth + 1));
            case 1001, 1004 -> {
                type(depth + 1);
                type(depth + 1);
                yield new SpecType.Plain(kind == 1004 ? "map" : "any");
            }
            case 1002 -> new SpecType.Vec(type(depth + 1));
            case 1005 -> new SpecType.Tuple(in.list(same -> type(depth + 1)));
            case 1006 -> {
                in.int32(); // how many
                yield new SpecType.Plain("bytes");
            }
            case 2000 -> new SpecType.Named(in.text(MAX_NAME_BYTES));
            default -> {
                if (kind < 0 || kind >= PLAIN.size() || PLAIN.get(kind).isEmpty()) {
                    throw new XdrException("unknown type " + kind + " in the spec");
                }
                yield new SpecType.Plain(PLAIN.get(kind));
            }
        };
    }
}
