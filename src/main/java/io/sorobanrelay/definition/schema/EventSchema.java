package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of event of a contract.
 *
 * @param match the leading topics, which {@code topics} follow
 * @param shapes the forms that the value may take
 * @param subject the field that says which claim, market or stream the event is about
 * @param observation null for an event that the contract emits. The match of any other is its identity, and its topics are the parts of its key that vary
 */
public record EventSchema(
        String name,
        List<String> match,
        Topics topics,
        List<Field> fields,
        Set<Shape> shapes,
        @Nullable String subject,
        Derivation derivation,
        @Nullable Observation observation) {
    EventSchema(
            String name,
            List<String> match,
            Topics topics,
            List<Field> fields,
            Set<Shape> shapes,
            @Nullable String subject) {
        this(name, match, topics, fields, shapes, subject, Derivation.NONE, null);
    }

    public EventSchema with(Derivation added) {
        return new EventSchema(name, match, topics, fields, shapes, subject, added, observation);
    }

    EventSchema about(@Nullable String field) {
        return new EventSchema(name, match, topics, fields, shapes, field, derivation, observation);
    }

    /** Its own entry in the file that it was read from. */
    public YamlNode nodeIn(YamlNode file) {
        return observation == null
                ? file.get("events").get(name)
                : file.get(ObservationReader.section(observation.kind())).get(name.substring(name.indexOf('.') + 1));
    }

    /** What a storage change, a call or a reading has beside the fields that its file declares. */
    public List<Field> context() {
        if (observation instanceof Observation.Call) {
            FieldType address = FieldType.plain("address");
            // With an origin, since its error may have to wait for a name.
            return List.of(new Field(
                    Observation.CALL,
                    struct(
                            false,
                            List.of(
                                    new Field("source", address),
                                    new Field("caller", address.asOptional()),
                                    new Field("failed", FieldType.plain("bool")),
                                    new Field("error", FieldType.plain("text").asOptional()))),
                    Observation.CALL));
        }
        Field previous = observation == null ? null : new Field(Observation.PREVIOUS, struct(true, fields));
        return Stream.of(
                        observation instanceof Observation.Entry
                                ? new Field(
                                        Observation.ENTRY,
                                        struct(false, List.of(new Field("change", FieldType.plain("text")))))
                                : null,
                        previous)
                .filter(Objects::nonNull)
                .toList();
    }

    private static FieldType struct(boolean optional, List<Field> parts) {
        return FieldType.of(new Structure.Struct(parts), optional);
    }

    /** How a value holds its fields. */
    public enum Shape {
        /** By key. */
        MAP,
        /** In the order declared. */
        LIST,
        /** The value is the first field. */
        BARE
    }

    /** A failed call changed nothing, but its fee was paid. */
    public static boolean outlivesAFailedCall(String name) {
        return name.equals("fee");
    }

    /** A symbol and a string match alike. */
    boolean claims(List<ScVal> given) {
        for (int i = 0; i < match.size(); i++) {
            if (!(i < given.size()
                    && given.get(i) instanceof ScText text
                    && text.value().equals(match.get(i)))) {
                return false;
            }
        }
        return observation == null;
    }

    public Optional<Field> field(String named) {
        return allFields().stream().filter(field -> field.name().equals(named)).findFirst();
    }

    public List<Field> allFields() {
        return Stream.concat(ownFields().stream(), derivation.fields()).toList();
    }

    /** Those that come from the chain. */
    public List<Field> ownFields() {
        return Stream.of(topics.fields(), fields, context())
                .flatMap(List::stream)
                .toList();
    }
}
