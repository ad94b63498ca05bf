package io.sorobanrelay.table.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.Facts;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.ingest.watch.ObservedParts;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.extent.Extent;
import io.sorobanrelay.table.read.ColumnFilter;
import io.sorobanrelay.table.read.TableQuery;
import io.sorobanrelay.table.source.DueBalances;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as readers get it: the version that is ready, which after an edit is the one before.
 *
 * @param served null while its first version is being built
 * @param fails whether the query that its definition has now gave no result when it last ran
 */
public record ServedTable(
        Watch watch, Table table, @Nullable TableState served, Layout layout, boolean fails) {
    public static final String BLOCKED =
            "was changed or removed, and retention has deleted events that a rebuild needs, so its old rows are kept and"
                    + " no longer updated. While the table differs, retention deletes none of its newer events. Undo a change to it or to a list that it uses, or give the table a new name to build it from the events that are left";

    /** A table as its definition has it. */
    public record Named(Watch watch, Table table) {
        public ServedTable served(Sql sql) {
            return among(TableStates.declaredBy(sql, List.of(watch.key())));
        }

        public ServedTable among(List<TableState> states) {
            TableState served = TableStates.served(states, table).orElse(null);
            return new ServedTable(
                    watch,
                    table,
                    served,
                    served == null ? table.layout() : served.relation().layout(),
                    states.stream()
                            .anyMatch(state ->
                                    state.isCurrent(table) && state.standing().failure() != null));
        }
    }

    public static List<ServedTable> all(Catalog catalog, List<TableState> states) {
        Map<String, List<TableState>> byWatch = states.stream().collect(Collectors.groupingBy(TableState::watchKey));
        List<ServedTable> all = new ArrayList<>();
        for (Watch watch : catalog.watches()) {
            for (Table table : watch.tables()) {
                all.add(new Named(watch, table).among(byWatch.getOrDefault(watch.key(), List.of())));
            }
        }
        return all;
    }

    /** @throws IllegalArgumentException with the tables that there are */
    public static Named named(Catalog catalog, String contract, String name) {
        for (Watch watch : catalog.find(contract).stream().toList()) {
            for (Table table : watch.tables()) {
                if (table.name().equalsIgnoreCase(name.strip())) {
                    return new Named(watch, table);
                }
            }
        }
        List<ServedTable> all = all(catalog, List.of());
        throw new IllegalArgumentException("there is no such table; "
                + (all.isEmpty()
                        ? "no definition declares any"
                        : "there are " + all.stream().map(ServedTable::path).collect(Collectors.joining(", "))));
    }

    public String path() {
        return watch.schema().name() + "/" + table.name();
    }

    /** {@code live}, {@code building}, {@code rebuilding}, {@code blocked} or {@code stale}. */
    public String state() {
        if (fails) {
            return "stale";
        }
        if (served == null) {
            return "building";
        }
        return served.isCurrent(table)
                        && served.isCaughtUp()
                        && served.standing().waitsFor() == null
                ? "live"
                : served.blocked() ? "blocked" : "rebuilding";
    }

    /** On SQLite a query's large result is stored in parts. */
    public boolean isHalfStored() {
        return table.query() != null
                && served != null
                && served.standing().inputs().isEmpty();
    }

    /** After an edit of its query, its rows can still hold data of definitions that the query no longer uses. */
    public boolean isVisibleTo(Viewer viewer) {
        return viewer.role() != Viewer.Role.STRANGER
                || served == null
                || viewer.catalog()
                        .byKey()
                        .keySet()
                        .containsAll(served.standing().madeOf());
    }

    /** Why its rows are not those of its definition, if they are not. */
    public Optional<String> outdated() {
        return Optional.ofNullable(
                switch (state()) {
                    case "building" ->
                        table.kind() == Reader.Kind.POLLED
                                ? "the table has no rows until the chain has been asked for them all"
                                : table.query() == null
                                        ? "the table is being built from stored events, and has no rows until that is done"
                                        : "the table has no rows until its query has given a result";
                    case "stale" ->
                        "the table cannot be brought up to date, and /health says why; it keeps any rows that it had before";
                    case "rebuilding" ->
                        "the table is being rebuilt or is catching up; these are its rows as they were before";
                    case "blocked" -> "the table " + BLOCKED;
                    default -> null;
                });
    }

    /** @param progress by key, of every watch */
    public Extent extent(Map<String, WatchProgress> progress, Sql sql, Instant now) {
        Extent own = table.kind() == Reader.Kind.POLLED
                ? ofPolled(progress.get(watch.key()), sql)
                : table.query() == null
                        ? ofEvents(progress.get(watch.key()), sql, now)
                        : served == null ? Extent.UNKNOWN : served.standing().extent();
        return outdated().map(own::outdated).orElse(own);
    }

    /** It is as recent as the cursor, but for balances that are yet to be read. Those take a ledger or two. */
    private Extent ofPolled(@Nullable WatchProgress read, Sql sql) {
        if (read == null) {
            return Extent.UNKNOWN;
        }
        long cursor = read.stored().readThrough().ledger();
        long through = table.is(Polled.BALANCES)
                ? Math.min(cursor, DueBalances.oldest(sql, read.stored().id()).orElse(Long.MAX_VALUE) - 1)
                : cursor;
        return new Extent(
                null,
                through,
                "",
                false,
                false,
                0,
                through < cursor - 2
                        ? "some balances may have changed since ledger " + through + ", and are yet to be read"
                        : null);
    }

    private Extent ofEvents(@Nullable WatchProgress read, Sql sql, Instant now) {
        if (read == null) {
            return Extent.UNKNOWN;
        }
        // An event's view loses its rows with the events.
        long kept = 1
                + (!table.isDeclared()
                        ? PrunedEvents.lastLedger(sql, read.stored().id(), table.events(), 0)
                        : served == null ? -1 : served.prunedThrough());
        long failed = read.failedEvents() == 0
                ? 0
                : FailedEventTable.undecoded(sql, read.stored().id(), table.events());
        String waiting = waiting(sql);
        Long through = read.state().position().knownLedger();
        return new Extent(
                // Until it is built, a table of a watch that began at a cursor which was handed to it does not know
                // where.
                served == null && read.wholeFrom() == null
                        ? null
                        : Long.valueOf(Math.max(
                                Math.max(read.firstLedger(), kept),
                                ObservedParts.firstLedger(sql, read.stored().id(), watch.schema(), table.events()))),
                through,
                // Its sums lack them even if they are no longer wanted.
                read.coverage()
                        .unread()
                        .plus(served == null ? Ranges.NONE : served.uncounted())
                        .from(kept)
                        .text(),
                read.coverage().isBeingRead(now)
                        || read.state().position().firstUnread() < read.state().announceFrom(),
                waiting != null,
                failed,
                failed > 0
                        ? "the table lacks " + Text.count(failed, "event") + " that the definition cannot read"
                        : waiting);
    }

    private @Nullable String waiting(Sql sql) {
        return Optional.ofNullable(served)
                .flatMap(version -> WaitTable.anyOf(sql, version.id()))
                .map(fact -> switch (Facts.Kind.of(fact)) {
                    case ERROR_NAME ->
                        "the table lacks the names of some errors, since a contract's spec has not been read";
                    case TOKEN ->
                        "the table lacks the values that need a token's decimals, since " + fact
                                + " has not given them yet";
                    case KEPT ->
                        "the table lacks the values that need kept fields, since the event that named "
                                + fact.substring(fact.indexOf(' ') + 1) + " has not been read";
                })
                .orElse(null);
    }

    /** @throws IllegalArgumentException naming the parameter */
    public TableQuery query(Parameters parameters) {
        return TableQuery.parse(relation(), parameters);
    }

    /** The same, for a reader that has no use for an order. */
    public TableQuery inKeyOrder(Parameters parameters) {
        return new TableQuery(relation(), ColumnFilter.parse(layout, parameters), null, false);
    }

    private Relation relation() {
        return new Relation(served == null ? "" : served.relationName(), layout, true);
    }

    /** Whether the token of some of its amounts differs from row to row. */
    public boolean hasUnitsByRow() {
        return layout.columns().stream().anyMatch(Column::byAsset);
    }

    /** How to show those amounts of one row. A wallet's are all in the row's one asset. */
    public ObjectNode units(JsonNode cells) {
        Schema schema = watch.schema();
        ObjectNode units = Json.object();
        for (Column column : layout.columns().stream().filter(Column::byAsset).toList()) {
            Token token = Layout.token(schema, column, cells);
            if (!token.id().isEmpty() || schema.wallets() == null) {
                (schema.wallets() == null ? units.putObject(column.name()) : units)
                        .put("decimals", token.decimals())
                        .put("symbol", token.label());
            }
        }
        return units;
    }

    /** Says how far its rows can be trusted. */
    public ObjectNode coverage(ObjectNode json, Map<String, WatchProgress> progress, Sql sql, Instant now) {
        Extent extent = extent(progress, sql, now);
        json.put("fromLedger", extent.fromLedger())
                .put("throughLedger", extent.throughLedger())
                .set("missing", Ranges.parse(extent.missing()).toJson());
        json.put("failedEventCount", extent.failedEvents()).put("state", state());
        return extent.warning() == null ? json : json.put("warning", extent.warning());
    }
}
