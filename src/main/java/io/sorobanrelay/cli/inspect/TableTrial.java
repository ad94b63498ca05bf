package io.sorobanrelay.cli.inspect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.alert.rows.RowValues;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.QueryInputs;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.query.QueryFailure;
import io.sorobanrelay.table.query.QueryResult;
import io.sorobanrelay.table.query.QueryRun;
import io.sorobanrelay.table.query.StandIn;
import io.sorobanrelay.table.view.View;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A definition's queries and alerts on rows, tried once. A query reads the service's views where it has them, and otherwise what recent
 * events make of them.
 */
final class TableTrial {
    private static final int MOST_EVENTS = 20_000;
    private static final int ROWS_SHOWN = 5;
    private static final int ROWS_AT_ONCE = 1000;

    private final ToolContext tools;
    private final Catalog catalog;
    private final Watch watch;
    private final TokenReader reader;
    private final Map<String, Token> tokens = new HashMap<>();

    /** By the key of their watch. */
    private final Map<String, Sample> samples = new HashMap<>();

    private static final class Sample {
        final List<Table> tables;
        final Changes changes;
        final Map<String, List<JsonNode>> polled = new HashMap<>();
        int events;

        Sample(Watch watch) {
            tables = watch.allTables();
            changes = new Changes(tables);
        }

        List<JsonNode> rows(Table table) {
            return table.kind() == Reader.Kind.POLLED
                    ? polled.getOrDefault(table.name(), List.of())
                    : changes.rows(table);
        }

        Table same(Table table) {
            return tables.stream()
                    .filter(own -> own.kind() == table.kind() && own.name().equals(table.name()))
                    .findFirst()
                    .orElseThrow();
        }
    }

    TableTrial(ToolContext tools, Catalog catalog, Watch watch) {
        this.tools = tools;
        this.catalog = catalog;
        this.watch = watch;
        this.reader = tools.tokens();
    }

    /** With whatever the tokens that it names answer. The event is noted for the tables. */
    DecodedEvent decode(Watch its, RawEvent raw) {
        DecodedEvent event = its.schema().decode(raw);
        Set<String> lacking = event.lacking();
        if (!lacking.isEmpty()) {
            reader.learn(lacking);
            tokens.putAll(
                    reader.tokens(lacking.stream().filter(KnownFacts::isToken).collect(Collectors.toSet())));
            event = its.schema().decode(raw);
        }
        Sample sample = sample(its);
        if (!watch.tables().isEmpty() && sample.events++ < MOST_EVENTS) {
            sample.changes.add(event);
        }
        return event;
    }

    /** Notes the rows that the chain has given for a table, and gives them as that table has them. */
    List<JsonNode> polled(Watch its, Table table, List<JsonNode> found) {
        reader.learn(found.stream()
                .map(row -> row.path("asset").asText())
                .filter(StrKeys::isContract)
                .collect(Collectors.toSet()));
        List<JsonNode> rows = found.stream()
                .<JsonNode>map(row -> Cells.of(table.layout(), row).json())
                .toList();
        sample(its).polled.put(table.name(), rows);
        return rows;
    }

    private Sample sample(Watch its) {
        return samples.computeIfAbsent(its.key(), any -> new Sample(its));
    }

    /** The other definitions whose views its queries read. */
    Collection<Watch> used() {
        Map<String, Watch> others = new LinkedHashMap<>();
        watch.tables().stream()
                .filter(table -> table.query() != null)
                .flatMap(table -> new QueryInputs(catalog).definitionsBehind(watch, table))
                .forEach(other -> others.put(other.key(), other));
        others.remove(watch.key());
        return others.values();
    }

    /** Gives the first mistake that it finds. */
    Optional<String> report(Alerting alerting, PrintStream out, PrintStream err) {
        Optional<String> problem =
                new QueryInputs(catalog).problems(watch).stream().findFirst();
        // Those that others read come first, so that a mistake is laid to the query that has it.
        for (Table table : watch.tables().stream()
                .sorted(Comparator.comparingLong(this::depth))
                .toList()) {
            if (table.query() == null) {
                tryAlerts(alerting, table, table.layout(), sample(watch).rows(table), out);
            } else if (problem.isEmpty()) {
                problem = query(alerting, table, out, err);
            }
        }
        return problem;
    }

    private long depth(Table table) {
        return table.query() == null
                ? 0
                : new QueryInputs(catalog).queriesBehind(watch, table).size();
    }

    private Optional<String> query(Alerting alerting, Table table, PrintStream out, PrintStream err) {
        boolean stored;
        try {
            stored = !Databases.awaitsMigration(tools.config);
        } catch (OperatorError e) {
            err.println("warning: the query of the table " + table.name() + " was not tried: " + e.getMessage());
            return Optional.empty();
        }
        try (Database empty = stored ? null : Databases.openEmpty(tools.config)) {
            Rows result = run(empty == null ? tools.database() : empty, stored, watch, table);
            out.println("\nThe table " + table.name() + " has "
                    + Text.count(result.rows().size(), "row")
                    + (result.sampled().isEmpty()
                            ? ""
                            : ", with only the events tried in " + String.join(" and ", result.sampled()))
                    + ":");
            out.println(
                    "  " + result.layout().columns().stream().map(Column::name).collect(Collectors.joining(" | ")));
            result.rows().stream()
                    .limit(ROWS_SHOWN)
                    .forEach(cells -> out.println("  "
                            + result.layout().columns().stream()
                                    .map(column ->
                                            Text.brief(cells.path(column.name()).asText(), 70))
                                    .collect(Collectors.joining(" | "))));
            return tryAlerts(alerting, table, result.layout(), result.rows(), out);
        } catch (QueryFailure e) {
            return Optional.of(
                    "the table " + table.name() + " " + tools.ops.redactor().redact(String.valueOf(e.getMessage())));
        }
    }

    /** @param sampled the views that the service does not have */
    private record Rows(Layout layout, List<JsonNode> rows, List<String> sampled) {}

    /** @param stored whether the database has the relay's tables */
    private Rows run(Database database, boolean stored, Watch owner, Table table) throws QueryFailure {
        List<StandIn> standIns = new ArrayList<>();
        for (QueryInputs.Input input : new QueryInputs(catalog).of(owner, table)) {
            if (!(stored && isServed(database, input))) {
                standIns.add(standIn(database, stored, input));
            }
        }
        List<String> sampled = standIns.stream().map(StandIn::name).toList();
        if (requireNonNull(table.query()).words().contains(View.TOKENS.name())) {
            database.read(stored ? Query.of("select contract_id from tokens") : Query.NOTHING)
                    .forEach(row -> tokens.computeIfAbsent(row.text("contract_id"), tools.definitions.facts()::token));
            standIns.add(StandIn.ofTokens(tokens.values()));
        }
        try (QueryResult result =
                new QueryRun(database, QueryRun.LIMIT).of(table, new Layout(List.of(), false), standIns)) {
            List<JsonNode> rows = new ArrayList<>();
            for (List<Cells> some : result.pages(ROWS_AT_ONCE)) {
                some.forEach(row -> rows.add(row.json()));
            }
            return new Rows(result.layout(), rows, sampled);
        }
    }

    private static boolean isServed(Database database, QueryInputs.Input input) {
        return WatchTable.find(database, input.watch().key()).stream()
                .flatMap(row -> TableStates.of(database, row.id()).stream())
                .anyMatch(state -> state.ready()
                        && state.isCurrent(input.table())
                        && database.exists(Query.of(
                                "select 1 from sql_views where name = ? and relation = ?",
                                input.view(),
                                state.relationName())));
    }

    private StandIn standIn(Database database, boolean stored, QueryInputs.Input input) throws QueryFailure {
        if (input.table().query() != null) {
            Rows result = run(database, stored, input.watch(), input.table());
            return StandIn.ofTable(input.view(), result.layout(), result.rows());
        }
        Sample sample = sample(input.watch());
        Table table = sample.same(input.table());
        return table.isDeclared()
                ? StandIn.ofTable(input.view(), table.layout(), sample.rows(table))
                : StandIn.ofEvents(input.view(), table, sample.changes);
    }

    private Optional<String> tryAlerts(
            Alerting alerting, Table table, Layout layout, List<JsonNode> rows, PrintStream out) {
        RowValues values = new RowValues(watch.schema(), table, layout);
        for (Alert alert : alerting.alerts()) {
            if (alert.trigger() instanceof Trigger.Rows trigger
                    && trigger.table().equals(table.name())) {
                Optional<String> mistake = values.mistakeOf(trigger);
                if (mistake.isPresent()) {
                    return mistake.map(cause -> "the alert " + alert.name() + " " + cause);
                }
                long meeting = rows.stream()
                        .filter(cells -> RowValues.meets(trigger, values.of(cells)))
                        .count();
                out.println(alert.name() + " would fire for " + meeting + " of the " + Text.count(rows.size(), "row")
                        + " that " + table.name() + " has in this trial");
            }
        }
        return Optional.empty();
    }
}
