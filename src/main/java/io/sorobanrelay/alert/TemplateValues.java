package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.samskivert.mustache.Mustache;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBool;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.rpc.Explorer;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.delivery.telegram.Inert;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Text;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A value as a template sees it: already escaped, with its parts under their names. A list is {@link Iterable}, so that a
 * section loops over it.
 */
public class TemplateValues implements Mustache.CustomContext {
    private static final int MAX_FULL_CODE_POINTS = 3000;
    private static final int MAX_ITEMS_IN_A_LINE = 10;
    private static final int MAX_ITEMS_IN_A_LOOP = 100;

    final FieldType type;
    private final ScVal value;
    private final Draft draft;

    /** What the values of one message share. */
    static final class Draft {
        final Explorer explorer;

        /** The most that any loop left out. */
        int leftOut;

        Draft(Explorer explorer) {
            this.explorer = explorer;
        }
    }

    private TemplateValues(FieldType type, ScVal value, Draft draft) {
        this.type = type.of(value);
        this.value = value;
        this.draft = draft;
    }

    static TemplateValues of(FieldType type, ScVal value, Draft draft) {
        return type.structure() instanceof Structure.Items items && value instanceof ScVec list
                ? new Loop(type, items.type(), list, draft)
                : new TemplateValues(type, value, draft);
    }

    /** Null for a name that its type does not have. */
    @Override
    public @Nullable Object get(String name) {
        String[] path = name.replaceFirst("^this\\.", "").split("\\.", 2);
        TemplateValues part = part(path[0]);
        if (part != null) {
            return path.length == 1 ? part.inTemplate() : part.get(path[1]);
        }
        if (path.length > 1) {
            return null;
        }
        if (type.wire().equals(FieldType.DIRECTION) && Movement.DIRECTIONS.contains(path[0])) {
            return path[0].equals(type.show(value));
        }
        if (path[0].equals("iso") && type.time() != null) {
            return value instanceof ScInt time
                    ? type.instant(time.value()).map(Text::iso).orElseGet(this::toString)
                    : "";
        }
        if (path[0].equals("url") && type.wire().equals("address")) {
            return value instanceof ScAddress address
                    ? TelegramHtml.escape(draft.explorer.address(address.strkey()))
                    : "";
        }
        if (path[0].equals("full")) {
            return value instanceof ScVoid ? "" : escape(type, Text.brief(ScJson.text(value), MAX_FULL_CODE_POINTS));
        }
        return null;
    }

    private @Nullable TemplateValues part(String name) {
        Structure structure = type.structure();
        if (structure == null || structure instanceof Structure.Items) {
            return null;
        }
        ScVal part = value instanceof ScMap map ? map.get(name) : null;
        return structure.fields().stream()
                .filter(field -> field.name().equals(name))
                .map(field -> of(field.type(), requireNonNullElse(part, ScVoid.VOID), draft))
                .findFirst()
                .orElse(null);
    }

    /** Only a value with parts opens a scope of its own, so a name inside any other section is still the event's. */
    Object inTemplate() {
        if (value instanceof ScBool bool) {
            return bool.value();
        }
        return type.structure() == null || type.structure().fields().isEmpty() || value instanceof ScVoid
                ? toString()
                : this;
    }

    @Override
    public String toString() {
        return draft(type, value);
    }

    /** A value in a message's draft. A token's symbol is its issuer's text, whoever copied it to the file. */
    public static String draft(FieldType declared, ScVal value) {
        FieldType type = declared.of(value);
        Structure structure = type.structure();
        if (structure instanceof Structure.Items items && value instanceof ScVec list) {
            int more = list.items().size() - MAX_ITEMS_IN_A_LINE;
            return list.items().stream()
                            .limit(MAX_ITEMS_IN_A_LINE)
                            .map(item -> draft(items.type(), item))
                            .collect(Collectors.joining(", "))
                    + (more > 0 ? " and " + more + " more" : "");
        }
        if (structure != null && !structure.fields().isEmpty() && value instanceof ScMap map) {
            return structure.fields().stream()
                    .filter(field -> !(requireNonNullElse(map.get(field.name()), ScVoid.VOID) instanceof ScVoid))
                    .map(field -> field.name() + ": " + draft(field.type(), requireNonNull(map.get(field.name()))))
                    .collect(Collectors.joining(", ", "(", ")"));
        }
        String shown = type.show(value);
        if (type.isInteger() && shown.endsWith(type.symbol())) {
            return TelegramHtml.escape(
                            shown.substring(0, shown.length() - type.symbol().length()))
                    + Inert.mark(type.symbol());
        }
        return escape(type, shown);
    }

    /** Numbers, addresses and hashes are in our own spelling; anything else can be a stranger's words. */
    private static String escape(FieldType type, String shown) {
        return type.isInteger() || type.wire().equals("address") || type.wire().equals("bytes")
                ? TelegramHtml.escape(shown)
                : Inert.mark(shown);
    }

    static final class Loop extends TemplateValues implements Iterable<TemplateValues> {
        private final FieldType itemType;
        private final List<ScVal> items;

        private Loop(FieldType type, FieldType itemType, ScVec list, Draft draft) {
            super(type, list, draft);
            this.itemType = itemType;
            this.items = list.items();
        }

        @Override
        public Iterator<TemplateValues> iterator() {
            Draft draft = super.draft;
            draft.leftOut = Math.max(draft.leftOut, items.size() - MAX_ITEMS_IN_A_LOOP);
            return items.stream()
                    .limit(MAX_ITEMS_IN_A_LOOP)
                    .map(item -> of(itemType, item, draft))
                    .iterator();
        }
    }
}
