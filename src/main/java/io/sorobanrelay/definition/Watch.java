package io.sorobanrelay.definition;

import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.table.Table;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one definition follows. The cursor and the high-water mark are its own, in its stored watch.
 *
 * @param key its {@link Scope#key}, by which it finds its stored watch
 * @param source its short name in logs, reports and flags
 * @param startLedger where a cold start begins, when that is not near the tip
 * @param startsAtTip whether it otherwise begins at the tip itself, and not START_LOOKBACK_LEDGERS behind it
 * @param isPublic whether a stranger may see it
 */
public record Watch(
        String key,
        String source,
        Scope scope,
        Schema schema,
        @Nullable Long startLedger,
        boolean startsAtTip,
        List<Table> tables,
        boolean isPublic,
        ListUse lists) {
    /** A contract with no definition. */
    public static Watch storedOnly(String id) {
        return new Watch(id, id, new Scope.Contract(id), Schema.none(id), null, false, List.of(), false, ListUse.NONE);
    }

    /** Null unless its definition has an {@code id}. */
    public @Nullable String contractId() {
        return scope instanceof Scope.Contract one ? one.id() : null;
    }

    /** The SQL view of one of its events or tables. */
    public String viewName(String part) {
        return (schema.name() + "_" + part)
                .toLowerCase(Locale.ROOT)
                .replace('-', '_')
                .replace('.', '_')
                .replace("*", "other");
    }

    Watch withoutStart() {
        return new Watch(key, source, scope, schema, null, false, tables, isPublic, lists);
    }

    Watch withOnly(Predicate<Table> kept) {
        return tables.stream().allMatch(kept)
                ? this
                : new Watch(
                        key,
                        source,
                        scope,
                        schema,
                        startLedger,
                        startsAtTip,
                        tables.stream().filter(kept).toList(),
                        isPublic,
                        lists);
    }

    /** Its declared tables, and the table behind each event's view. */
    public List<Table> allTables() {
        return Stream.concat(tables.stream(), Table.ofEvents(schema).stream()).toList();
    }
}
