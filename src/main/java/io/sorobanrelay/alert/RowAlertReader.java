package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNullElseGet;

import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.ConditionReader;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.config.YamlNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an alert that watches the rows of a table. */
public final class RowAlertReader {
    private static final Set<String> JOINS = Set.of("all", "any", "not");
    private static final Pattern TAG = Pattern.compile("\\{\\{[#^&{]?\\s*([A-Za-z_]\\w*)");
    private static final List<String> VARIABLES = List.of("alert.name", "alert.resolved");

    private final YamlNode node;
    private final Function<YamlNode, Predicate<String>> lists;

    /** @param columns null for a query, whose columns are not known until it has run */
    public record Watched(
            String name, List<String> keys, @Nullable Map<String, Field> columns) {}

    RowAlertReader(YamlNode node, Function<YamlNode, Predicate<String>> lists) {
        this.node = node.find("expires").isPresent()
                ? node.allowing("expires", "template", "silent", "severity", "destinations")
                : node.allowing("table", "when", "template", "silent", "severity", "destinations");
        this.lists = lists;
    }

    Alert read(List<Watched> tables, @Nullable List<Destination> destinations) {
        Optional<Duration> expires = node.find("expires").map(span -> span.as(Spans::parse));
        YamlNode named = node.get(expires.isPresent() ? "expires" : "table");
        Watched table = tables.stream()
                .filter(one ->
                        one.name().equalsIgnoreCase(expires.isPresent() ? Polled.LIFETIMES.table() : named.text()))
                .findFirst()
                .orElseThrow(() -> named.error("there is no table `" + named.text() + "`; this file has "
                        + (tables.isEmpty()
                                ? "none"
                                : tables.stream().map(Watched::name).collect(Collectors.joining(", ")))));
        Set<String> presumed = table.columns() == null ? names() : Set.of();
        Map<String, Field> columns = requireNonNullElseGet(
                table.columns(),
                () -> Field.byName(presumed.stream()
                        .map(name -> new Field(name, FieldType.plain(FieldType.CELL)))
                        .toList()));
        node.find("when").stream()
                .flatMap(RowAlertReader::tested)
                .filter(test -> !columns.containsKey(test.name()))
                .forEach(test -> {
                    throw test.error("the table " + table.name() + " has no column `" + test.name() + "`; it has "
                            + String.join(", ", columns.keySet()));
                });
        List<Condition> conditions = node.find("when")
                .map(new ConditionReader(columns, List.of(columns), lists)::read)
                .or(() -> expires.map(span -> List.of(shorterThan(span, columns))))
                .orElse(List.of());
        MessageTemplate template = node.find("template")
                .map(own -> MessageTemplate.read(own, columns.values(), VARIABLES))
                .orElse(null);
        return new Alert(
                node.name(),
                Map.of(),
                new Trigger.Rows(
                        table.name(),
                        table.keys(),
                        conditions,
                        presumed,
                        table.columns() == null ? compared() : Set.of()),
                List.of(),
                List.of(),
                Duration.ZERO,
                template,
                template != null,
                node.find("silent").map(YamlNode::flag).orElse(false),
                Notice.Severity.of(node),
                false,
                destinations);
    }

    private static Condition shorterThan(Duration span, Map<String, Field> lifetimes) {
        return new Condition.Value(
                FieldPath.find("days_left", lifetimes).orElseThrow(),
                (value, row) -> value instanceof ScInt left && left.value().longValue() < Polled.hundredthsOfDays(span),
                "is under " + Spans.show(span));
    }

    /** The column names that the alert's conditions and template use. */
    private Set<String> names() {
        return Stream.concat(
                        node.find("when").stream()
                                .flatMap(RowAlertReader::tested)
                                .map(YamlNode::name),
                        node.find("template").stream()
                                .flatMap(own -> TAG.matcher(own.text()).results())
                                .map(tag -> tag.group(1))
                                .filter(name -> !name.matches("alert|event")))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Set<String> compared() {
        return node.find("when").stream()
                .flatMap(RowAlertReader::tested)
                .filter(test ->
                        test.isMap() && Stream.of(AlertReader.COMPARISONS).anyMatch(test.entries()::containsKey))
                .map(YamlNode::name)
                .collect(Collectors.toSet());
    }

    private static Stream<YamlNode> tested(YamlNode when) {
        return when.items().stream()
                .flatMap(item -> item.entries().values().stream())
                .flatMap(entry -> JOINS.contains(entry.name()) ? tested(entry) : Stream.of(entry));
    }
}
