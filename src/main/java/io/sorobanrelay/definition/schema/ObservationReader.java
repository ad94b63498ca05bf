package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;

/** Reads a file's {@code storage}, {@code calls} and {@code reads}, or says at which line one is wrong. */
public final class ObservationReader {
    public static final int MAX_IN_A_SECTION = 200;
    public static final String SYMBOL = "\\w{1,32}";
    private static final List<String> OF_ANY_EVENT =
            List.of("fields", "subject", "announce", "silent", "when", "template", "computed");

    /** In a function's own map, these are no names for arguments. */
    public static final List<String> NOT_ARGUMENTS =
            Stream.concat(OF_ANY_EVENT.stream(), Stream.of(Observation.CALL)).toList();

    private static final Duration EVERY = Duration.ofMinutes(1);

    private final FieldTypes types;

    ObservationReader(FieldTypes types) {
        this.types = types;
    }

    static String section(Observed kind) {
        return switch (kind) {
            case STORAGE -> "storage";
            case CALL -> "calls";
            case READING -> "reads";
        };
    }

    List<EventSchema> read(YamlNode file) {
        List<EventSchema> events = new ArrayList<>();
        for (Observed kind : Observed.values()) {
            Collection<YamlNode> nodes = file.children(section(kind));
            if (nodes.size() > MAX_IN_A_SECTION) {
                throw file.get(section(kind)).error(section(kind) + " has at most " + MAX_IN_A_SECTION + " entries");
            }
            for (YamlNode node : nodes) {
                if (!node.name().matches(kind == Observed.CALL ? SYMBOL + "|\\*" : "[A-Za-z0-9]\\w{0,39}")) {
                    throw node.error(
                            kind == Observed.CALL
                                    ? "a function's name is up to 32 letters, digits and _, or \"*\" for all the others"
                                    : "a name here is up to 40 letters, digits and _");
                }
                EventSchema event =
                        kind == Observed.CALL ? call(node) : kind == Observed.STORAGE ? entry(node) : reading(node);
                events.stream()
                        .filter(other -> other.match().equals(event.match()))
                        .findFirst()
                        .ifPresent(other -> {
                            throw node.error(node.name() + " is the same as " + other.name()
                                    + ", which would get all its events");
                        });
                events.add(event);
            }
        }
        return events;
    }

    private static void allow(YamlNode node, String... own) {
        node.allowing(Stream.concat(Stream.of(own), OF_ANY_EVENT.stream()).toArray(String[]::new));
    }

    private EventSchema entry(YamlNode node) {
        allow(node, "instance", "persistent", "temporary", "value");
        List<Observed.Durability> given = Stream.of(Observed.Durability.values())
                .filter(one -> node.find(one.word()).isPresent())
                .toList();
        if (given.size() != 1) {
            throw node.error(node.name()
                    + " needs its key under one of instance, persistent and temporary, as in {instance: Admin}");
        }
        YamlNode key = node.get(given.get(0).word());
        List<Observation.KeyPart> parts =
                key.items().stream().map(this::keyPart).toList();
        if (parts.isEmpty()) {
            throw key.error("a key is a symbol, or a list such as [Balance, {holder: address}]");
        }
        return ofValues(
                node,
                new Observation.Entry(given.get(0), parts, !key.isScalar() && !key.isMap()),
                parts.stream()
                        .flatMap(part -> Stream.ofNullable(part.varying()))
                        .toList());
    }

    /** {@code {u32: 0}} is a value, and {@code {index: u32}} is a part that varies. */
    private Observation.KeyPart keyPart(YamlNode part) {
        if (part.isScalar()) {
            if (!part.text().matches(SYMBOL) || part.text().matches("\\d+")) {
                throw part.error(
                        "a symbol is up to 32 letters, digits and _. Write another value with its type, as in {u32: 0} or {string: a-b}");
            }
            return new Observation.KeyPart(Arguments.literal(Scv.toSymbol(part.text())), null);
        }
        if (!part.isMap() || part.entries().size() != 1) {
            throw part.error(
                    "a part of a key is a symbol, {name: type} for one that varies, or a value such as {u32: 0}");
        }
        YamlNode only = part.entries().values().iterator().next();
        boolean isValue = Arguments.TYPES.contains(only.name()) && !(only.isScalar() && FieldType.isWire(only.text()));
        return isValue
                ? new Observation.KeyPart(Arguments.read(part), null)
                : new Observation.KeyPart(null, Field.read(only, types));
    }

    private EventSchema reading(YamlNode node) {
        allow(node, "call", "args", "every", "value");
        return ofValues(
                node,
                new Observation.Reading(
                        node.get("call").as(Parsers.matching(SYMBOL, "must be the name of a function")),
                        node.find("args").stream()
                                .flatMap(args -> args.items().stream())
                                .map(Arguments::read)
                                .toList(),
                        node.find("every").map(span -> span.as(Spans::parse)).orElse(EVERY)),
                List.of());
    }

    /** With no fields declared, the whole value is the one field {@code value}. */
    private EventSchema ofValues(YamlNode node, Observation source, List<Field> key) {
        List<Field> fields = node.children("fields").stream()
                .map(field -> Field.read(field, types))
                .toList();
        return fields.isEmpty()
                ? event(
                        node,
                        source,
                        key,
                        List.of(new Field("value", FieldType.plain("any"))),
                        Set.of(EventSchema.Shape.BARE))
                : event(node, source, key, fields, SchemaReader.shapes(node));
    }

    /** The arguments stand in the function's own map, or under {@code fields} if one has the name of a key that events take. */
    private EventSchema call(YamlNode node) {
        if (node.find("fields").isPresent()) {
            allow(node);
        }
        List<Field> args = (node.find("fields").isPresent()
                        ? node.children("fields").stream()
                        : node.entries().values().stream().filter(entry -> !OF_ANY_EVENT.contains(entry.name())))
                .map(arg -> Field.read(arg, types))
                .toList();
        boolean others = node.name().equals("*");
        if (others && !args.isEmpty()) {
            throw node.error("\"*\" stands for functions with any arguments, which its events have as the list `args`");
        }
        return event(
                node,
                new Observation.Call(others ? null : node.name()),
                List.of(),
                others ? List.of(new Field("args", FieldType.plain("vec"))) : args,
                Set.of(EventSchema.Shape.LIST));
    }

    private static EventSchema event(
            YamlNode node, Observation source, List<Field> key, List<Field> fields, Set<EventSchema.Shape> shapes) {
        EventSchema event = new EventSchema(
                source.kind().word() + "." + node.name(),
                source.identity(),
                new Topics(List.of(key), key),
                fields,
                shapes,
                null,
                Derivation.NONE,
                source);
        Map<String, Field> all = new LinkedHashMap<>();
        for (Field field : event.ownFields()) {
            if (all.put(field.name(), field) != null) {
                throw node.error(event.name() + " has a field " + field.name() + " already; give yours another name");
            }
        }
        return event.about(SchemaReader.subject(node, all));
    }
}
