package io.sorobanrelay.cli.cases;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.rows.RowValues;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.view.ServedTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compares one table with the rows that a case expects. They may be in any order, and need have only the columns that matter.
 *
 * @param expected its entry under {@code tables}
 */
record TableVerdict(Stage stage, Names names, YamlNode expected) {
    private static final int ROWS_SHOWN = 10;
    private static final String NUMBER = "-?\\d[\\d_]{0,100}(\\.\\d{1,80})?";

    /** Why queries have failed, to be added to a sentence. */
    static String failures(Stage stage) {
        return Optional.ofNullable(stage.ops().faults().all().get(Fault.QUERIES))
                .map(reason -> "; on SQLite, " + reason)
                .orElse("");
    }

    List<String> differences() {
        String[] path = expected.name().split("/", 2);
        ServedTable table;
        try {
            table = ServedTable.named(stage.catalog(), path[0], path[path.length - 1])
                    .served(stage.database());
        } catch (IllegalArgumentException e) {
            throw expected.error(String.valueOf(e.getMessage()));
        }
        if (!table.state().equals("live")) {
            return List.of("the table " + table.path() + " is " + table.state() + failures(stage));
        }
        List<Map<String, String>> rows = rows(table);
        Map<Map<String, String>, YamlNode> matched = new HashMap<>();
        List<YamlNode> missing = new ArrayList<>();
        String[] columns = table.layout().columns().stream().map(Column::name).toArray(String[]::new);
        List<YamlNode> wanted = expected.isBlank() ? List.of() : expected.items();
        for (YamlNode row : wanted) {
            row.entries().keySet().stream()
                    .filter(name -> !List.of(columns).contains(name))
                    .findFirst()
                    .ifPresent(name -> {
                        throw row.error(
                                table.path() + " has no column `" + name + "`; it has " + String.join(", ", columns));
                    });
            if (!place(row, rows, matched, new HashSet<>())) {
                missing.add(row);
            }
        }
        List<Map<String, String>> unmatched = new ArrayList<>(rows);
        unmatched.removeIf(matched::containsKey);
        List<String> keys = table.layout().keys().stream().map(Column::name).toList();
        List<String> found = new ArrayList<>();
        for (YamlNode row : missing) {
            Optional<Map<String, String>> nearest = unmatched.stream()
                    .filter(cells -> mismatches(row, cells).stream().noneMatch(cell -> keys.contains(cell.name())))
                    .min(Comparator.comparing(cells -> mismatches(row, cells).size()));
            nearest.ifPresent(unmatched::remove);
            found.add(table.path()
                    + nearest.map(cells -> " " + show(cells, keys) + ": " + difference(row, cells))
                            .orElse(" lacks the row " + show(row)));
        }
        unmatched.stream()
                .limit(ROWS_SHOWN)
                .forEach(cells ->
                        found.add(table.path() + " has a row that was not expected: " + show(cells, List.of(columns))));
        if (unmatched.size() > ROWS_SHOWN) {
            found.add(table.path() + " has " + (unmatched.size() - ROWS_SHOWN) + " more that were not expected");
        }
        return found;
    }

    /** Finds an expected row its match. If another has taken that and could match elsewhere, the other moves. */
    private boolean place(
            YamlNode row,
            List<Map<String, String>> rows,
            Map<Map<String, String>, YamlNode> matched,
            Set<Map<String, String>> tried) {
        for (Map<String, String> cells : rows) {
            if (mismatches(row, cells).isEmpty() && tried.add(cells)) {
                YamlNode holder = matched.get(cells);
                if (holder == null || place(holder, rows, matched, tried)) {
                    matched.put(cells, row);
                    return true;
                }
            }
        }
        return false;
    }

    /** Each cell as a case would write it. */
    private List<Map<String, String>> rows(ServedTable table) {
        RowValues values = new RowValues(table.watch().schema(), table.table(), table.layout());
        List<Map<String, String>> rows = new ArrayList<>();
        for (List<Cells> page : requireNonNull(table.served()).relation().pages(stage.database(), 1000)) {
            for (Cells cells : page) {
                Map<String, ScVal> row = values.of(cells.json()).fields();
                rows.add(table.layout().columns().stream()
                        .collect(Collectors.toMap(
                                Column::name,
                                column -> text(values.type(column), row.getOrDefault(column.name(), ScVoid.VOID)))));
            }
        }
        return rows;
    }

    private String text(FieldType declared, ScVal value) {
        FieldType type = declared.of(value);
        if (value instanceof ScInt number) {
            return type.instant(number.value())
                    .map(Text::iso)
                    .orElseGet(() -> type.labels()
                            .getOrDefault(number.value(), plain(new BigDecimal(number.value(), type.decimals()))));
        }
        if (value instanceof ScVal.ScDecimal number) {
            return plain(number.value());
        }
        return value instanceof ScVoid
                ? "null"
                : names.show(
                        value instanceof ScVal.ScToken asset ? asset.token().id() : ScJson.text(value));
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private List<YamlNode> mismatches(YamlNode row, Map<String, String> cells) {
        return row.entries().values().stream()
                .filter(cell -> !matches(cell, cells.getOrDefault(cell.name(), "")))
                .toList();
    }

    private boolean matches(YamlNode cell, String actual) {
        String text = written(cell);
        return actual.equals(names.show(text))
                || (text.matches(NUMBER) && actual.equals(plain(new BigDecimal(text.replace("_", "")))))
                || actual.replace(".000Z", "Z").equals(text);
    }

    private String difference(YamlNode row, Map<String, String> cells) {
        return mismatches(row, cells).stream()
                .map(cell -> cell.name() + " should be " + written(cell) + ", but is "
                        + Text.brief(cells.getOrDefault(cell.name(), ""), 200))
                .collect(Collectors.joining("; "));
    }

    private static String show(YamlNode row) {
        return row.entries().values().stream()
                .map(cell -> cell.name() + ": " + written(cell))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String written(YamlNode cell) {
        return cell.isBlank() ? "null" : cell.text();
    }

    private static String show(Map<String, String> cells, List<String> columns) {
        return columns.stream()
                .map(column -> column + ": " + Text.brief(cells.getOrDefault(column, ""), 200))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
