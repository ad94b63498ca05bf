package io.sorobanrelay.query.views;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.contract.EventSchema;
import io.sorobanrelay.query.ServedTable;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.watch.Watch;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A SQL view of an event or a table. A view can have no parameters, so every name and value in it is quoted here.
 *
 * @param owner the definition, and its event or table
 */
public record View(String name, String owner, String query) {
    /** PostgreSQL cuts a longer name short. */
    static final int MAX_NAME_BYTES = 63;

    public static String name(Watch watch, String part) {
        return (watch.schema().name() + "_" + part)
                .toLowerCase(Locale.ROOT)
                .replace('-', '_')
                .replace('.', '_');
    }

    static String owner(Watch watch, String kind, String part) {
        return "the " + kind + " " + part + " of " + watch.schema().name();
    }

    static View ofEvent(Dialect dialect, Watch watch, EventSchema event) {
        Map<String, String> columns = new LinkedHashMap<>();
        columns.put("id", "event_id");
        columns.put("contract_id", "contract_id");
        columns.put("ledger", "ledger");
        columns.put(
                "closed_at",
                dialect == Dialect.POSTGRESQL
                        ? "to_timestamp(closed_at / 1000.0)"
                        : "strftime('%Y-%m-%dT%H:%M:%SZ', closed_at / 1000, 'unixepoch')");
        columns.put("tx_hash", "tx_hash");
        event.allFields()
                .forEach(field -> add(
                        columns, field.name(), cell(dialect, "fields_json", field.name(), CellType.of(field.type()))));
        return new View(
                name(watch, event.name()),
                owner(watch, "event", event.name()),
                select(columns) + " from " + watch.events().table() + " where "
                        + (watch.isGroup() ? "watch = " : "contract_id = ")
                        + literal(dialect, watch.id()) + " and name = " + literal(dialect, event.name())
                        + " and fields_json is not null"
                        + (watch.isGroup()
                                ? ""
                                : " and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = "
                                        + literal(dialect, watch.id()) + ")")
                        + (EventSchema.outlivesAFailedCall(event.name()) ? "" : " and in_successful_call"));
    }

    /** It finds the version that is ready by itself, so it never shows one that is half built or half deleted. */
    static View ofTable(Dialect dialect, ServedTable table) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (Column column : table.layout().columns()) {
            // An address is its own sort form, which has an index.
            boolean indexed = column.type() == CellType.ADDRESS && column.role() == Column.Role.KEY;
            add(
                    columns,
                    column.name(),
                    indexed ? table.layout().sortColumn(column) : cell(dialect, "cells", column.name(), column.type()));
        }
        TableState state = requireNonNull(table.served());
        return new View(
                name(table.watch(), table.table().name()),
                owner(table.watch(), "table", table.table().name()),
                select(columns)
                        + " from table_rows where table_id = (select id from table_states where ready and contract = "
                        + literal(dialect, state.contract()) + " and name = " + literal(dialect, state.name()) + ")");
    }

    /** In lower case, which is how PostgreSQL reads a name that is not quoted. */
    private static void add(Map<String, String> columns, String field, String expression) {
        String name = field.toLowerCase(Locale.ROOT).substring(0, Math.min(field.length(), MAX_NAME_BYTES));
        for (int n = 2; columns.putIfAbsent(name, expression) != null; n++) {
            name = name.length() < MAX_NAME_BYTES ? name + "_" : name.substring(0, MAX_NAME_BYTES - 6) + "_" + n;
        }
    }

    private static String select(Map<String, String> columns) {
        return columns.entrySet().stream()
                .map(column -> column.getValue() + " as " + quoted(column.getKey()))
                .collect(Collectors.joining(", ", "select ", ""));
    }

    /** @param key letters, digits and _ */
    private static String cell(Dialect dialect, String json, String key, CellType type) {
        if (dialect == Dialect.SQLITE) {
            String value = "json_extract(" + json + ", '$." + key + "')";
            // A cast alone would turn an integer past 64 bits into the largest that fits.
            return type == CellType.WIDE
                    ? "case when cast(cast(# as integer) as text) = # then cast(# as integer) else # end"
                            .replace("#", value)
                    : value;
        }
        String text = "(cast(" + json + " as jsonb) ->> '" + key + "')";
        return switch (type) {
            case SMALL -> "cast(" + text + " as bigint)";
            case WIDE -> "cast(" + text + " as numeric)";
            case BOOL -> "cast(" + text + " as boolean)";
            case JSON -> "cast(" + text + " as jsonb)";
            case ADDRESS, TEXT, DAY, HOUR -> text;
        };
    }

    private static String literal(Dialect dialect, String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return dialect == Dialect.POSTGRESQL && text.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted;
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
