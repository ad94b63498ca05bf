package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.definition.draft.Shape.Part;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.platform.common.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A draft's {@code types}, which gains one for each struct, tuple and enum that is used. */
final class TypeList {
    private final Names names;
    private final Map<Shape, String> named = new HashMap<>();
    final StringBuilder lines = new StringBuilder();

    TypeList(List<String> inherited) {
        names = new Names(inherited);
    }

    /** On one line if it fits. */
    String map(String indent, String key, List<Part> parts) {
        return DraftFile.map(
                indent,
                key,
                parts.stream()
                        .map(part -> DraftFile.scalar(part.name()) + ": " + type(part.shape(), part.name()))
                        .toList());
    }

    private String type(Shape shape, String field) {
        Shape present = shape instanceof Shape.Maybe maybe ? maybe.present() : shape;
        boolean optional = shape instanceof Shape.Maybe;
        if (present instanceof Shape.Items list) {
            return "{" + (optional ? "type: \"vec?\", " : "") + "items: " + type(list.item(), field + "_item") + "}";
        }
        return DraftFile.scalar(
                (present instanceof Shape.Plain ? present.wire() : define(present, field)) + (optional ? "?" : ""));
    }

    private String define(Shape shape, String field) {
        String known = named.get(shape);
        if (known != null) {
            return known;
        }
        String own;
        String body;
        if (shape instanceof Shape.Labelled labelled) {
            own = labelled.name();
            body = "    type: u32\n"
                    + DraftFile.map(
                            "    ",
                            "labels",
                            labelled.labels().entrySet().stream()
                                    .filter(label ->
                                            !Text.oneLine(label.getValue()).isEmpty())
                                    .map(label ->
                                            label.getKey() + ": " + DraftFile.scalar(Text.oneLine(label.getValue())))
                                    .toList());
        } else {
            Shape.Composite composite = (Shape.Composite) shape;
            own = composite.name();
            body = composite.positional()
                    ? "    # The names are guesses.\n" + map("    ", "tuple", composite.parts())
                    : map("    ", "fields", composite.parts());
        }
        String wish = Names.snake(own.isEmpty() ? field : Spec.simpleName(own));
        String name = names.take(FieldType.isWire(wish) ? wish + "_type" : wish);
        named.put(shape, name);
        lines.append("  " + DraftFile.scalar(name) + ":\n" + body);
        return name;
    }
}
