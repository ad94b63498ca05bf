package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.ConditionReader;
import io.sorobanrelay.definition.condition.Each;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the rules of one table. */
final class RulesReader {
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

    private final Schema schema;
    private final Function<YamlNode, Set<String>> lists;
    private final YamlNode node;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final List<TableRule> rules = new ArrayList<>();

    /** What each rule can read, in the same order. */
    private final List<Map<String, Field>> scopes = new ArrayList<>();

    /** Digests of the lists that the table's conditions name, so that a change of a list rebuilds the table. */
    private final Set<Integer> listed = new TreeSet<>();

    RulesReader(Schema schema, Function<YamlNode, Set<String>> lists, YamlNode node) {
        this.schema = schema;
        this.lists = lists;
        this.node = node;
    }

    Table read() {
        node.items().forEach(this::rule);
        if (rules.stream().allMatch(TableRule::deletes)) {
            throw node.error(node.name() + " has no rule" + (rules.isEmpty() ? "" : " that makes a row"));
        }
        List.copyOf(columns.values()).stream().filter(this::couldMixTokens).forEach(this::keepTokensApart);
        Layout layout = new Layout(
                columns.values().stream()
                        .sorted(Comparator.comparing(column -> column.role() != Column.Role.KEY))
                        .toList(),
                rules.stream().anyMatch(TableRule::deletes));
        if (columns.isEmpty()
                || columns.size() > Layout.MAX_COLUMNS
                || layout.keys().size() > TableReader.MAX_KEYS) {
            throw node.error("a table has from 1 to " + Layout.MAX_COLUMNS + " columns, of which at most "
                    + TableReader.MAX_KEYS + " are keys");
        }
        if (layout.deletes()
                && columns.values().stream()
                        .anyMatch(column -> column.role() != Column.Role.KEY && column.role() != Column.Role.LAST)) {
            throw node.error(
                    node.name()
                            + " has a rule with `delete`, so its other rules can use only `last`. Anything else would depend on the order in which events arrive");
        }
        return Table.ofRules(
                node.name(),
                layout,
                Field.byName(layout.columns().stream().map(this::field).toList()),
                rules,
                schema,
                listed.toString(),
                false);
    }

    private Field field(Column column) {
        return column.field(rules.stream()
                .flatMap(rule -> sources(rule, column))
                .findFirst()
                .orElseThrow()
                .type());
    }

    private static Stream<CellSource> sources(TableRule rule, Column column) {
        return rule.uses().stream()
                .filter(use -> use.column().equals(column.name()))
                .map(TableRule.Use::source);
    }

    private boolean couldMixTokens(Column column) {
        boolean combines = !Cells.isTimed(column);
        return column.byAsset()
                ? schema.wallets() != null || combines
                : combines
                        && column.role() != Column.Role.KEY
                        && rules.stream()
                                .flatMap(rule -> sources(rule, column))
                                .allMatch(source ->
                                        source.path() != null && source.path().token() != null);
    }

    /** Amounts of different tokens must not meet in one row. If nothing in the key keeps them apart, the token is added to it. */
    private void keepTokensApart(Column amounts) {
        Set<String> named =
                rules.stream().flatMap(rule -> tokens(rule, amounts)).collect(Collectors.toSet());
        String token = named.iterator().next();
        boolean ofContract = named.size() == 1
                && schema.kept().stream().anyMatch(kept -> (token + ".").startsWith(kept.name() + "."));
        if (keys().stream()
                .anyMatch(key -> rules.stream().allMatch(rule -> {
                    String source = sources(rule, key).findFirst().orElseThrow().name();
                    return (ofContract && source.equals("event.contractId"))
                            || tokens(rule, amounts).allMatch(source::equals);
                }))) {
            return;
        }
        String name = token.contains(".") ? "token" : token;
        List<FieldPath> paths = scopes.stream()
                .flatMap(scope -> FieldPath.find(token, scope).stream())
                .toList();
        if (named.size() > 1 || paths.size() < rules.size() || columns.containsKey(name)) {
            throw node.error("amounts of different "
                    + (schema.wallets() == null
                            ? "tokens cannot be put together in " + amounts.name()
                                    + "; give each rule's key a column that holds the token of its amount"
                            : "assets cannot be put together; add `asset: asset` to each key"));
        }
        FieldType type = paths.get(0).type();
        columns.put(name, new Column(name, Column.Role.KEY, CellType.of(type), 0, "", false, Column.Meaning.of(type)));
        for (int i = 0; i < rules.size(); i++) {
            rules.get(i).uses().add(new TableRule.Use(name, CellSource.of(paths.get(i)), false));
        }
    }

    /** The paths that name the tokens of a rule's amounts. Every movement of a wallet is of one asset, whatever the rule does with it. */
    private Stream<String> tokens(TableRule rule, Column amounts) {
        return schema.wallets() != null
                ? Stream.of(FieldType.ASSET)
                : sources(rule, amounts)
                        .map(source -> Optional.ofNullable(
                                        requireNonNull(source.path()).token())
                                .map(FieldPath::name)
                                .orElse(""));
    }

    private List<Column> keys() {
        return new Layout(List.copyOf(columns.values()), false).keys();
    }

    private void rule(YamlNode rule) {
        rule.allowing(
                "event", "each", "when", "key", "add", "subtract", "count", "min", "max", "first", "last", "delete");
        boolean deletes = rule.find("delete").map(YamlNode::flag).orElse(false);
        if (deletes) {
            rule.allowing("event", "each", "when", "key", "delete");
        }
        Set<String> keys = rule.children("key").stream().map(YamlNode::name).collect(Collectors.toSet());
        Set<String> before = keys().stream().map(Column::name).collect(Collectors.toCollection(TreeSet::new));
        if (!rules.isEmpty() && !keys.equals(before)) {
            throw rule.error("every rule of a table has the same columns in its key; the first has "
                    + (before.isEmpty() ? "none" : String.join(", ", before)));
        }
        Map<String, Map<String, Field>> events = new LinkedHashMap<>();
        Map<String, Each> eaches = new HashMap<>();
        for (YamlNode named : rule.get("event").items()) {
            for (String event : schema.named(named.text())) {
                Map<String, Field> fields = fields(named, event);
                rule.find("each")
                        .ifPresent(path -> eaches.put(
                                event,
                                Each.find(path, fields)
                                        .orElseThrow(() -> FieldPath.unknown(path, path.text(), List.of(fields)))));
                events.put(
                        event,
                        Optional.ofNullable(eaches.get(event))
                                .map(each -> each.addedTo(fields))
                                .orElse(fields));
            }
        }
        Function<YamlNode, Predicate<String>> noted = list -> {
            Set<String> addresses = lists.apply(list);
            listed.add(addresses.hashCode());
            return addresses::contains;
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
            rules.add(new TableRule(
                    event,
                    eaches.get(event),
                    unverified,
                    Condition.withDefaults(
                            conditions, requireNonNull(schema.events().get(event))),
                    uses,
                    deletes));
            scopes.add(fields);
        });
    }

    private Map<String, Field> fields(YamlNode event, String name) {
        EventSchema known = schema.events().get(name);
        if (known == null) {
            throw event.error("there is no event `" + event.text() + "`; this file has "
                    + (schema.events().isEmpty()
                            ? "none"
                            : String.join(", ", schema.events().keySet())));
        }
        return Field.byName(known.allFields());
    }

    private void uses(YamlNode operation, Map<String, Field> fields, List<TableRule.Use> uses) {
        Column.Role role = requireNonNull(ROLES.get(operation.name()));
        boolean counts = operation.name().equals("count");
        if (!counts && !operation.isMap()) {
            throw operation.error(operation.name() + " is written {column: field}");
        }
        for (YamlNode given : counts ? operation.items() : operation.entries().values()) {
            CellSource source = counts ? CellSource.ONE : CellSource.read(given, fields);
            FieldType type = source.type();
            boolean compares = role == Column.Role.MIN || role == Column.Role.MAX;
            if (!type.isInteger() && (role == Column.Role.SUM || (compares && source.period() == null))) {
                throw given.error(operation.name() + " needs an integer field, but " + source.name() + " is "
                        + type.wire()
                        + (source.name().startsWith(Each.NAME) && type.wire().equals("any")
                                ? ". Give the list's type `items`, or the map's `keys` and `values`"
                                : ""));
            }
            String name = TableReader.checkedName(given, counts ? given.text() : given.name(), role == Column.Role.KEY);
            declare(
                    given,
                    Column.of(
                            name, role, role == Column.Role.SUM && !counts ? CellType.WIDE : source.cellType(), type));
            uses.add(new TableRule.Use(name, source, operation.name().equals("subtract")));
        }
    }

    private void declare(YamlNode where, Column column) {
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
