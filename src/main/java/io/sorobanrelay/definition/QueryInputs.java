package io.sorobanrelay.definition;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.source.SqlQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the tables that are SQL queries read. A query names its views, so they are found among its words. */
public record QueryInputs(Catalog catalog) {
    /** A declared table, or the table behind an event's view. */
    public record Input(Watch watch, Table table) {
        public String view() {
            return watch.viewName(table.name());
        }
    }

    /** The tables whose views it names. */
    public List<Input> of(Watch watch, Table table) {
        return allowed(watch, table)
                .flatMap(used -> named(table, used, used.allTables()))
                .toList();
    }

    /** Its own definition, those that it uses, and so on through any query that it reads. */
    public Stream<Watch> definitionsBehind(Watch watch, Table table) {
        return Stream.concat(Stream.of(new Input(watch, table)), queriesBehind(watch, table).stream())
                .flatMap(query -> allowed(query.watch(), query.table()));
    }

    private Stream<Watch> allowed(Watch watch, Table table) {
        Map<String, Watch> all = new LinkedHashMap<>(Map.of(watch.key(), watch));
        requireNonNull(table.query())
                .uses()
                .forEach(name -> catalog.find(name).ifPresent(used -> all.put(used.key(), used)));
        return all.values().stream();
    }

    private static Stream<Input> named(Table reader, Watch owner, List<Table> tables) {
        return tables.stream()
                .filter(table -> names(reader, owner, table.name()))
                .map(table -> new Input(owner, table));
    }

    private static boolean names(Table reader, Watch owner, String part) {
        Set<String> words = requireNonNull(reader.query()).words();
        return words.contains(owner.viewName(part)) || words.contains(owner.viewName(part + "_exact"));
    }

    /** The queries that it reads, at any depth and each once. */
    public Collection<Input> queriesBehind(Watch watch, Table table) {
        Map<String, Input> found = new LinkedHashMap<>();
        for (Deque<Input> open = new ArrayDeque<>(List.of(new Input(watch, table))); !open.isEmpty(); ) {
            Input next = open.remove();
            allowed(next.watch(), next.table())
                    .flatMap(used -> named(next.table(), used, used.tables()))
                    .filter(input -> input.table().query() != null && found.putIfAbsent(input.view(), input) == null)
                    .forEach(open::add);
        }
        return found.values();
    }

    /** With one definition's queries. An undeclared view would not refresh the table, and could make private data public. */
    public List<String> problems(Watch watch) {
        List<String> problems = new ArrayList<>();
        for (Table table : watch.tables()) {
            SqlQuery query = table.query();
            if (query == null) {
                continue;
            }
            String start = "the table " + table.name();
            query.uses().stream()
                    .filter(name -> catalog.find(name).isEmpty())
                    .forEach(name -> problems.add(
                            start + " uses " + Text.brief(name, 64) + ", but no definition has that name"));
            Set<String> declared = allowed(watch, table).map(Watch::key).collect(Collectors.toSet());
            for (Watch other : catalog.watches()) {
                Stream.concat(
                                other.schema().events().keySet().stream(),
                                other.tables().stream().map(Table::name))
                        .filter(part -> !declared.contains(other.key()) && names(table, other, part))
                        .forEach(part -> problems.add(start + " reads the view " + other.viewName(part) + ", so add "
                                + other.schema().name() + " to its `uses`"));
            }
            if (queriesBehind(watch, table).stream()
                    .anyMatch(input -> input.view().equals(watch.viewName(table.name())))) {
                problems.add(start + " reads its own view, directly or through another query");
            }
        }
        return problems;
    }
}
