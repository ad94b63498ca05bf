package io.sorobanrelay.table;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.log.Reader;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.table.extent.QueryStanding;

/**
 * One version of a {@link Table}: a row of {@code table_versions}, whose columns are explained in the migration.
 *
 * @param lastSeq of its watch
 */
public record TableState(
        Reader reader,
        String watchKey,
        long lastSeq,
        String relationName,
        String layoutJson,
        long prunedThrough,
        Ranges uncounted,
        boolean ready,
        boolean blocked,
        long changes,
        boolean watched,
        QueryStanding standing) {

    static TableState of(Row row) {
        return new TableState(
                Reader.of(row),
                row.text("watch_key"),
                row.number("last_seq"),
                requireNonNullElse(row.textOrNull("relation"), ""),
                row.text("layout"),
                row.number("pruned_through"),
                Ranges.of(row.number("uncounted_from"), row.number("uncounted_to"))
                        .from(1),
                row.flag("ready"),
                row.flag("blocked"),
                row.number("changes"),
                row.flag("watched"),
                QueryStanding.parse(row.textOrNull("standing")));
    }

    public long id() {
        return reader.id();
    }

    public Relation relation() {
        return new Relation(relationName, Layout.parse(layoutJson), reader.kind() != Reader.Kind.EVENT_TABLE);
    }

    /** Whether this version has been given every event that its watch has stored. */
    public boolean isCaughtUp() {
        return reader.seq() >= lastSeq || !reader.kind().readsEvents();
    }

    /** In any version. */
    public boolean isOf(Table table) {
        return table.isReadBy(reader);
    }

    /** As it is defined now. */
    public boolean isVersionOf(Table table) {
        return isOf(table) && table.hasVersion(reader.version());
    }

    /** The same, and able to go on. */
    public boolean isCurrent(Table table) {
        return isVersionOf(table) && !reader.isSetAside();
    }
}
