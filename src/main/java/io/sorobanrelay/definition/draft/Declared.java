package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.chain.spec.SpecType;
import io.sorobanrelay.definition.draft.Shape.Part;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.ObservationReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns what a spec declares into the shapes and events of a draft. */
final class Declared {
    /** Structs can double in size at each level, so a short spec could otherwise describe a vast type. */
    private static final int MAX_SIZE = 200;

    private final Spec spec;
    private final Set<String> open = new HashSet<>();
    private int left;

    Declared(Spec spec) {
        this.spec = spec;
    }

    /** The longest first, since an event is read as the first that fits, and extra topics and fields are ignored. */
    Stream<EventDraft> events() {
        return spec.events().stream()
                .filter(event -> event.prefix().stream().allMatch(EventDraft::isMatchable))
                .sorted(Comparator.comparing(
                        event -> -event.topics().size() - event.data().size()))
                .map(this::event);
    }

    private EventDraft event(Spec.Event event) {
        boolean keyed = event.format() == Spec.DataFormat.MAP;
        List<Spec.Part> data = event.data().stream()
                .filter(part -> !keyed || Field.NAME.matcher(part.name()).matches())
                .limit(event.format() == Spec.DataFormat.SINGLE_VALUE ? 1 : Shape.MAX_PARTS)
                .toList();
        Names names = new Names(List.of());
        List<Part> fields = parts(data, names, keyed);
        List<String> wishes = new ArrayList<>(EventDraft.keysFor(event.prefix()));
        wishes.add(event.prefix().isEmpty() ? 0 : wishes.size(), Names.snake(Spec.simpleName(event.name())));
        return new EventDraft(
                wishes,
                event.prefix(),
                parts(event.topics(), names, false),
                switch (event.format()) {
                    case MAP -> EventSchema.Shape.MAP;
                    case VEC -> EventSchema.Shape.LIST;
                    case SINGLE_VALUE -> EventSchema.Shape.BARE;
                },
                fields,
                "Declared as " + Spec.simpleName(event.name()) + ".");
    }

    /** A function's arguments. Any past the limit are passed over, as extra ones are. */
    List<Part> arguments(String function) {
        return parts(
                spec.functions().getOrDefault(function, List.of()), new Names(ObservationReader.NOT_ARGUMENTS), false);
    }

    private List<Part> parts(List<Spec.Part> declared, Names names, boolean keyed) {
        Set<String> seen = new HashSet<>();
        return declared.stream()
                .filter(part -> !keyed || seen.add(part.name()))
                .limit(Shape.MAX_PARTS)
                .map(part -> new Part(keyed ? names.keep(part.name()) : names.take(part.name()), shape(part.type())))
                .toList();
    }

    Shape shape(SpecType type) {
        left = MAX_SIZE;
        return shape(type, 0);
    }

    private Shape shape(SpecType type, int depth) {
        left--;
        if (type instanceof SpecType.Plain plain) {
            return new Shape.Plain(plain.wire());
        }
        if (type instanceof SpecType.Option option) {
            return shape(option.present(), depth).orAbsent();
        }
        if (depth >= Shape.MAX_DEPTH || left < 0) {
            return Shape.Plain.ANY;
        }
        if (type instanceof SpecType.Vec vector) {
            return new Shape.Items(shape(vector.item(), depth + 1));
        }
        return type instanceof SpecType.Tuple tuple
                ? tuple("", tuple.parts(), depth)
                : named(((SpecType.Named) type).name(), depth);
    }

    private Shape tuple(String name, List<SpecType> parts, int depth) {
        return parts.isEmpty() || parts.size() > Shape.MAX_PARTS
                ? Shape.Plain.ANY
                : new Shape.Composite(
                        name,
                        true,
                        Names.numbered(parts.stream()
                                .map(part -> shape(part, depth + 1))
                                .toList()));
    }

    private Shape named(String name, int depth) {
        Map<Long, String> labels = spec.enums().get(name);
        if (labels != null) {
            return labels.isEmpty() || labels.size() > Shape.MAX_PARTS
                    ? new Shape.Plain("u32")
                    : new Shape.Labelled(name, labels);
        }
        List<Spec.Part> parts = spec.structs().getOrDefault(name, List.of());
        if (parts.isEmpty() || parts.size() > Shape.MAX_PARTS || !open.add(name)) {
            return spec.unions().containsKey(name) ? new Shape.Plain("vec") : Shape.Plain.ANY;
        }
        List<String> keys = parts.stream().map(Spec.Part::name).distinct().toList();
        Shape shape;
        if (keys.stream().allMatch(key -> key.matches("\\d+"))) {
            shape = tuple(name, parts.stream().map(Spec.Part::type).toList(), depth);
        } else if (keys.size() == parts.size() && keys.stream().allMatch(Field.NAME.asMatchPredicate())) {
            shape = new Shape.Composite(
                    name,
                    false,
                    parts.stream()
                            .map(part -> new Part(part.name(), shape(part.type(), depth + 1)))
                            .toList());
        } else {
            shape = new Shape.Plain("map");
        }
        open.remove(name);
        return shape;
    }
}
