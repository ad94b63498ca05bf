package io.sorobanrelay.table.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableQuery;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as readers get it: the version that is ready, which after an edit is the one before.
 *
 * @param served null while its first version is being built
 */
public record ServedTable(
        Watch watch, Table table, @Nullable TableState served, Layout layout) {
    public static final String BLOCKED =
            "was changed or removed, and retention has deleted events that a rebuild needs, so its old rows are kept and"
                    + " no longer updated. While the table differs, retention deletes none of its newer events. Undo a change to it or to a list that it uses, or give the table a new name to build it from the events that are left";

    /** A table as its definition has it. */
    public record Named(Watch watch, Table table) {
        public ServedTable served(Sql sql) {
            return among(TableStates.declaredBy(sql, List.of(watch.key())));
        }

        private ServedTable among(List<TableState> states) {
            TableState served = TableStates.served(states, table).orElse(null);
            return new ServedTable(
                    watch,
                    table,
                    served,
                    served == null ? table.layout() : served.relation().layout());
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

    /** {@code live}, {@code building}, {@code rebuilding} or {@code blocked}. */
    public String state() {
        if (served == null) {
            return "building";
        }
        return served.isCurrent(table) && served.isCaughtUp() ? "live" : served.blocked() ? "blocked" : "rebuilding";
    }

    private Optional<String> outdated() {
        return Optional.ofNullable(
                switch (state()) {
                    case "building" ->
                        "the table is being built from stored events, and has no rows until that is done";
                    case "rebuilding" ->
                        "the table is being rebuilt or is catching up; these are its rows as they were before";
                    case "blocked" -> "the table " + BLOCKED;
                    default -> null;
                });
    }

    /** How many of the events that its rules read could not be decoded, and so are not in its rows. */
    public long failedEvents(Sql sql) {
        return WatchTable.find(sql, watch.key())
                .map(row -> FailedEventTable.undecoded(sql, row.id(), table.events()))
                .orElse(0L);
    }

    /** Why its rows are not those of its definition and of every stored event, if they are not. */
    public Optional<String> warning(long failedEvents) {
        return outdated()
                .or(() -> Optional.of("the table lacks " + Text.count(failedEvents, "event")
                                + " that the definition cannot read")
                        .filter(any -> failedEvents > 0));
    }

    /** @throws IllegalArgumentException naming the parameter */
    public TableQuery query(Function<String, @Nullable String> parameters) {
        return TableQuery.parse(new Relation(served == null ? "" : served.relationName(), layout, true), parameters);
    }

    /** Says how far its sums can be trusted. */
    public ObjectNode coverage(ObjectNode json, Map<String, WatchProgress> progress, Sql sql) {
        WatchProgress read = progress.get(watch.key());
        long from = Math.max(read == null ? 0 : read.firstLedger(), served == null ? 0 : served.prunedThrough() + 1);
        // Until it is built, a table of a watch that began at a cursor which was handed to it does not know where.
        json.put(
                "fromLedger", read == null || (served == null && read.wholeFrom() == null) ? null : Long.valueOf(from));
        json.put(
                "throughLedger",
                read == null || outdated().isPresent()
                        ? null
                        : read.state().position().knownLedger());
        // Its sums lack them even if they are no longer wanted.
        json.set(
                "missing",
                (read == null
                                ? Ranges.NONE
                                : read.coverage()
                                        .unread()
                                        .plus(served == null ? Ranges.NONE : served.uncounted())
                                        .from(served == null ? 0 : served.prunedThrough() + 1))
                        .toJson());
        long failed = read == null || read.failedEvents() == 0 ? 0 : failedEvents(sql);
        json.put("failedEventCount", failed).put("state", state());
        warning(failed).ifPresent(warning -> json.put("warning", warning));
        return json;
    }
}
