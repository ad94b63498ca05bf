package io.sorobanrelay.table;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.Derivation;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that a file gets with its {@code storage}, {@code reads}, {@code balances} and {@code expires}. */
final class StateTables {
    private StateTables() {}

    /**
     * The current entries, or a getter's latest result. Two rules make it: every change deletes its row, and any but a removal writes the
     * row afresh. So a field that has become absent does not keep its old value.
     */
    static Table current(Schema schema, EventSchema event, boolean ofSeveral, YamlNode where) {
        Map<String, Field> scope = Field.byName(event.allFields());
        Map<String, String> keys =
                new LinkedHashMap<>(ofSeveral ? Map.of("contract_id", "event.contractId") : Map.of());
        event.topics().fields().forEach(field -> keys.put(field.name(), field.name()));
        Map<String, String> values = new LinkedHashMap<>();
        Stream.concat(
                        event.fields().stream(),
                        event.derivation().computed().stream().map(Derivation.Computed::field))
                .forEach(field -> values.put(field.name(), field.name()));
        if (values.put("ledger", "event.ledger") != null
                || keys.containsKey("ledger")
                || (ofSeveral && scope.containsKey("contract_id"))) {
            throw where.error(where.name() + " is also a table, with the columns ledger"
                    + (ofSeveral ? " and contract_id" : "") + "; give your field another name");
        }
        if (keys.size() + values.size() > Layout.MAX_COLUMNS || keys.size() > TableReader.MAX_KEYS) {
            throw where.error(where.name() + " is also a table, which has at most " + Layout.MAX_COLUMNS
                    + " columns and " + TableReader.MAX_KEYS + " keys; leave out the fields that you do not need");
        }
        List<Column> columns = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        List<TableRule.Use> uses = new ArrayList<>();
        Stream.concat(keys.entrySet().stream(), values.entrySet().stream()).forEach(column -> {
            CellSource source =
                    CellSource.of(FieldPath.find(column.getValue(), scope).orElseThrow());
            boolean isKey = keys.containsKey(column.getKey());
            columns.add(Column.of(
                    TableReader.checkedName(where, column.getKey(), isKey),
                    isKey ? Column.Role.KEY : Column.Role.LAST,
                    source.cellType(),
                    source.type()));
            fields.add(columns.get(columns.size() - 1).field(source.type()));
            uses.add(new TableRule.Use(column.getKey(), source, false));
        });
        List<Condition> exists = FieldPath.find(
                        Observation.ENTRY + ".change",
                        event.observation() instanceof Observation.Entry ? scope : Map.of())
                .stream()
                .<Condition>map(change -> new Condition.Value(
                        change, (value, tested) -> !ScJson.text(value).equals("removed"), "is not removed"))
                .toList();
        List<TableRule> rules = List.of(
                new TableRule(event.name(), null, true, List.of(), uses.subList(0, keys.size()), true),
                new TableRule(event.name(), null, true, exists, uses, false));
        return Table.ofRules(
                where.name(),
                new Layout(columns, true),
                Field.byName(fields),
                rules,
                schema,
                "",
                !requireNonNull(event.observation()).fixedTopics().isEmpty());
    }

    static Table polled(Polled source) {
        List<Field> fields = source.columns();
        List<Column> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> Column.of(
                        fields.get(i).name(),
                        i < 2 ? Column.Role.KEY : Column.Role.VALUE,
                        CellType.of(fields.get(i).type()),
                        fields.get(i).type()))
                .toList();
        return new Table(
                Reader.Kind.POLLED,
                source.table(),
                new Layout(columns, false),
                Field.byName(fields),
                null,
                source.table());
    }
}
