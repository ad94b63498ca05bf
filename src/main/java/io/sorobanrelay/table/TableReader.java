package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.ConditionReader;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads a definition's {@code tables}, or says at which line one is wrong.
 *
 * @param lists gives the addresses that a list's name, a file or the node itself holds
 */
public record TableReader(Schema schema, Function<YamlNode, Set<String>> lists) {
    private static final int MAX_TABLES = 20;
    private static final int MAX_KEYS = 5;
    private static final String ASSET = "asset";
    private static final List<String> RESERVED = List.of("order", "limit", "cursor");
    private static final Map<String, Column.Role> ROLES = Map.of(
            "key",
            Column.Role.KEY,
            "add",
            Column.Role.SUM,
            "subtract",
            Column.Role.SUM,
            "count",
            Column.Role.SUM,
            "min",
            Column.Role.MIN,
            "max",
            Column.Role.MAX,
            "first",
            Column.Role.FIRST,
            "last",
            Column.Role.LAST);

    public List<Table> read(YamlNode file) {
        Set<String> names = new HashSet<>();
        for (YamlNode table : file.children("tables")) {
            if (!table.name().matches("[A-Za-z0-9][\\w-]{0,63}")
                    || !names.add(table.name().toLowerCase(Locale.ROOT))) {
                throw table.error(
                        "a table's name is up to 64 letters, digits, - and _, and differs from the others by more than case");
            }
            if (names.size() > MAX_TABLES) {
                throw table.error("a file has at most " + MAX_TABLES + " tables");
            }
        }
        return file.children("tables").stream()
                .map(table -> new OneTable(table).read())
                .toList();
    }

    private final class OneTable {
        private final YamlNode node;
        private final Map<String, Column> columns = new LinkedHashMap<>();
        private final List<TableRule> rules = new ArrayList<>();

        /** What the lists that its conditions name hold. */
        private final Set<Integer> listed = new TreeSet<>();

        OneTable(YamlNode node) {
            this.node = node;
        }

        Table read() {
            node.items().forEach(this::rule);
            if (rules.isEmpty()) {
                throw node.error(node.name() + " has no rule");
            }
            if (columns.values().stream().anyMatch(Column::byAsset)) {
                keepAssetsApart();
            }
            Layout layout = new Layout(columns.values().stream()
                    .sorted(Comparator.comparing(column -> column.role() != Column.Role.KEY))
                    .toList());
            if (columns.isEmpty()
                    || columns.size() > Layout.MAX_COLUMNS
                    || layout.keys().size() > MAX_KEYS) {
                throw node.error("a table has from 1 to " + Layout.MAX_COLUMNS + " columns, of which at most "
                        + MAX_KEYS + " are keys");
            }

            Set<String> events =
                    schema.rivals(rules.stream().map(TableRule::event).collect(Collectors.toSet()));
            return new Table(Reader.Kind.TABLE, node.name(), layout, rules, schema, events, listed.toString());
        }

        private void keepAssetsApart() {
            boolean keyed = rules.stream()
                    .allMatch(rule -> rule.uses().stream()
                            .anyMatch(use -> use.source().name().equals(ASSET)
                                    && requireNonNull(columns.get(use.column())).role() == Column.Role.KEY));
            if (keyed) {
                return;
            }
            CellSource asset =
                    CellSource.find(ASSET, fields(rules.get(0).event())).orElseThrow();
            if (columns.putIfAbsent(
                            ASSET,
                            new Column(ASSET, Column.Role.KEY, CellType.TEXT, 0, "", false, Column.Meaning.ASSET))
                    != null) {
                throw node.error("amounts of different assets cannot be put together; add `asset: asset` to each key");
            }
            rules.forEach(rule -> rule.uses().add(new TableRule.Use(ASSET, asset, false)));
        }

        private void rule(YamlNode rule) {
            rule.allowing("event", "when", "key", "add", "subtract", "count", "min", "max", "first", "last");
            Set<String> keys = rule.children("key").stream().map(YamlNode::name).collect(Collectors.toSet());
            Set<String> before = new Layout(List.copyOf(columns.values()))
                    .keys().stream().map(Column::name).collect(Collectors.toSet());
            if (!rules.isEmpty() && !keys.equals(before)) {
                throw rule.error("every rule of a table has the same columns in its key; the first has "
                        + (before.isEmpty() ? "none" : String.join(", ", new TreeSet<>(before))));
            }
            Map<String, Map<String, Field>> events = new LinkedHashMap<>();
            for (YamlNode event : rule.get("event").items()) {
                if (!schema.events().containsKey(event.text())) {
                    throw event.error("there is no event `" + event.text() + "`; this file has "
                            + (schema.events().isEmpty()
                                    ? "none"
                                    : String.join(", ", schema.events().keySet())));
                }
                events.put(event.text(), fields(event.text()));
            }
            Function<YamlNode, Set<String>> noted = list -> {
                Set<String> addresses = lists.apply(list);
                listed.add(addresses.hashCode());
                return addresses;
            };
            events.forEach((event, fields) -> {
                List<Condition> conditions = rule.find("when")
                        .map(new ConditionReader(fields, events.values(), noted)::read)
                        .orElse(List.of());
                List<TableRule.Use> uses = new ArrayList<>();
                rule.entries().values().stream()
                        .filter(entry -> ROLES.containsKey(entry.name()))
                        .forEach(entry -> uses(entry, fields, uses));
                boolean unverified = schema.wallets() == null || Condition.anyNames(conditions, "verified");
                rules.add(new TableRule(event, unverified, conditions, uses));
            });
        }

        private Map<String, Field> fields(String event) {
            Map<String, Field> all = new LinkedHashMap<>();
            requireNonNull(schema.events().get(event)).allFields().forEach(field -> all.put(field.name(), field));
            return all;
        }

        private void uses(YamlNode operation, Map<String, Field> fields, List<TableRule.Use> uses) {
            Column.Role role = requireNonNull(ROLES.get(operation.name()));
            boolean counts = operation.name().equals("count");
            if (!counts && !operation.isMap()) {
                throw operation.error(operation.name() + " is written {column: field}");
            }
            for (YamlNode given :
                    counts ? operation.items() : operation.entries().values()) {
                CellSource source = counts
                        ? CellSource.ONE
                        : CellSource.find(given.text(), fields)
                                .orElseThrow(() -> FieldPath.unknown(given, given.text(), List.of(fields)));
                FieldType type = source.type();
                if (!type.isInteger()
                        && Set.of(Column.Role.SUM, Column.Role.MIN, Column.Role.MAX)
                                .contains(role)) {
                    throw given.error(
                            operation.name() + " needs an integer field, but " + source.name() + " is " + type.wire());
                }
                String name = counts ? given.text() : given.name();
                boolean byAsset = type.wire().equals(FieldType.AMOUNT);
                declare(
                        given,
                        new Column(
                                name,
                                role,
                                role == Column.Role.SUM && !counts ? CellType.WIDE : source.cellType(),
                                byAsset ? 0 : type.decimals(),
                                byAsset || !type.isInteger() ? "" : type.symbol(),
                                byAsset,
                                role == Column.Role.SUM ? null : Column.Meaning.of(type)));
                uses.add(new TableRule.Use(name, source, operation.name().equals("subtract")));
            }
        }

        private void declare(YamlNode where, Column column) {
            if (!column.name().matches("[A-Za-z_]\\w{0,59}")
                    || (column.role() == Column.Role.KEY && RESERVED.contains(column.name()))) {
                throw where.error("a column's name is up to 60 letters, digits and _, and a key's is none of "
                        + String.join(", ", RESERVED));
            }
            Column known = columns.putIfAbsent(column.name(), column);
            if (known == null || known.equals(column)) {
                return;
            }
            if (known.meaning() != column.meaning()) {
                columns.put(column.name(), known.withoutMeaning());
                declare(where, column.withoutMeaning());
                return;
            }
            if (known.role() != column.role()) {
                throw where.error(column.name()
                        + " is already used for another operation; only add, subtract and count can share a column");
            }
            if (!known.type().isInteger()
                    || !column.type().isInteger()
                    || known.decimals() != column.decimals()
                    || known.byAsset() != column.byAsset()) {
                throw where.error(column.name() + " has another type or other decimals in an earlier rule or event");
            }
            columns.put(
                    column.name(),
                    new Column(
                            column.name(),
                            column.role(),
                            known.type() == column.type() ? known.type() : CellType.WIDE,
                            known.decimals(),
                            known.symbol().equals(column.symbol()) ? known.symbol() : "",
                            known.byAsset(),
                            known.meaning()));
        }
    }
}
