package io.sorobanrelay.definition.draft;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.ObservationReader;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a draft's {@code storage}.
 *
 * @param word what the contract calls it, or empty if its key has no text
 * @param key as YAML
 * @param value null for one that takes any value
 */
record EntryDraft(
        String word,
        Observed.Durability durability,
        String key,
        boolean varies,
        @Nullable Shape value,
        String comment) {
    static EntryDraft of(String symbol, Observed.Durability durability, String comment) {
        return new EntryDraft(symbol, durability, DraftFile.scalar(symbol), false, null, comment);
    }

    /** Empty for a key that a file cannot spell. */
    static Optional<EntryDraft> of(Observed.Durability durability, ScVal key) {
        List<ScVal> parts = key instanceof ScVec list ? list.items() : List.of(key);
        if (parts.isEmpty()
                || parts.size() > TableReader.MAX_KEYS
                || !parts.stream().allMatch(part -> FieldType.isWire(part.typeName()))) {
            return Optional.empty();
        }
        String word = parts.get(0) instanceof ScText text && isSpellable(text) ? text.value() : "";
        if (parts.size() == 1 && parts.get(0) instanceof ScText text && text.symbol() && !word.isEmpty()) {
            return Optional.of(of(word, durability, ""));
        }
        // An instance holds few keys, so there a number or a string is a name. Elsewhere a contract can have any number
        // of them.
        boolean isName = durability == Observed.Durability.INSTANCE
                && !(key instanceof ScVec)
                && (key instanceof ScInt || !word.isEmpty());
        if (isName) {
            return Optional.of(new EntryDraft(
                    word,
                    durability,
                    "{" + key.typeName() + ": " + DraftFile.scalar(ScJson.text(key)) + "}",
                    false,
                    null,
                    ""));
        }
        boolean named = !word.isEmpty() && parts.get(0).typeName().equals("symbol");
        Names names = new Names(List.of("value"));
        Stream<String> varying = parts.stream()
                .skip(named ? 1 : 0)
                .map(part -> "{" + names.takeFor(new Shape.Plain(part.typeName())) + ": " + part.typeName() + "}");
        String spelled = Stream.concat(Stream.of(DraftFile.scalar(word)).filter(any -> named), varying)
                .collect(Collectors.joining(", "));
        return Optional.of(new EntryDraft(
                named ? word : "",
                durability,
                key instanceof ScVec ? "[" + spelled + "]" : spelled,
                true,
                null,
                "The names in its key are guesses."));
    }

    /** A string that spells a type would be read as a part that varies. */
    private static boolean isSpellable(ScText text) {
        return text.value().matches("(?!\\d+$)" + ObservationReader.SYMBOL)
                && (text.symbol() || !FieldType.isWire(text.value()));
    }

    EntryDraft holding(@Nullable Shape shape) {
        return new EntryDraft(word, durability, key, varies, shape, comment);
    }

    /** The fields of its table. A struct's parts are columns, if the table can have them all. */
    List<Shape.Part> columns() {
        boolean fits = value instanceof Shape.Composite struct
                && !struct.positional()
                && struct.parts().size()
                        < Layout.MAX_COLUMNS - key.chars().filter(c -> c == '{').count()
                && struct.parts().stream()
                        .map(Shape.Part::name)
                        .allMatch(name -> name.matches(Column.NAME)
                                && !name.matches("entry|previous|ledger")
                                && !key.contains("{" + name + ":"));
        return fits ? ((Shape.Composite) requireNonNull(value)).parts() : List.of();
    }
}
