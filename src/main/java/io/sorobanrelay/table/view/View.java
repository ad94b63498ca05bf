package io.sorobanrelay.table.view;

import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.TxHash;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A SQL view of an event or a table. A view can have no parameters, so every name in it is quoted here.
 *
 * @param owner the definition, and its event or table
 * @param relation the SQL table that it stands on
 */
public record View(String name, String owner, String query, String relation) {
    /** PostgreSQL cuts a longer name short. */
    static final int MAX_NAME_BYTES = 63;

    /** The tokens whose decimals have been read. */
    public static final View TOKENS = new View(
            "relay_tokens",
            "the relay's tokens",
            "select contract_id as address, decimals, symbol from tokens",
            "tokens");

    /** What an event's view has before the event's fields. */
    private static final List<String> OF_EVERY_EVENT = List.of("id", "contract_id", "ledger", "closed_at", "tx_hash");

    /** The names of a view's columns, in their order. */
    public static List<String> columnNames(Layout layout, boolean isDeclared) {
        Map<String, String> columns = new LinkedHashMap<>();
        Stream.concat(
                        isDeclared ? Stream.empty() : OF_EVERY_EVENT.stream(),
                        layout.columns().stream().map(Column::name))
                .forEach(name -> add(columns, name, ""));
        return List.copyOf(columns.keySet());
    }

    static String owner(Watch watch, Table table) {
        return "the " + (table.isDeclared() ? "table " : "event ") + table.name() + " of "
                + watch.schema().name();
    }

    /** Its joins are left joins on unique keys, which both databases leave out of a query that does not use them.
     * @param exact whether wide integers are given as their digits */
    static String query(Dialect dialect, Table table, long watchId, Relation relation, boolean exact) {
        Map<String, String> columns = new LinkedHashMap<>();
        StringBuilder from = new StringBuilder(" from " + relation.name() + " t");
        if (!table.isDeclared()) {
            // PostgreSQL replaces a view only by one whose columns keep their collations.
            String inByteOrder = dialect == Dialect.POSTGRESQL ? " collate \"C\"" : "";
            columns.put("id", Place.idSql(dialect) + inByteOrder);
            columns.put("contract_id", "c.address" + inByteOrder);
            columns.put("ledger", "e.ledger");
            columns.put(
                    "closed_at",
                    dialect == Dialect.POSTGRESQL
                            ? "to_timestamp(e.closed_at / 1000.0)"
                            : "strftime('%Y-%m-%dT%H:%M:%SZ', e.closed_at / 1000, 'unixepoch')");
            columns.put("tx_hash", TxHash.sql(dialect));
            from.append(" left join events e on e.watch = " + watchId
                    + " and e.seq = t.seq left join addresses c on c.id = e.contract");
        }

        List<Column> own = relation.layout().columns();
        for (int i = 0; i < own.size(); i++) {
            Column column = own.get(i);
            if (relation.isNumbered(column)) {
                from.append(" left join addresses a%1$d on a%1$d.id = t.c%1$d".formatted(i));
            }
            add(
                    columns,
                    column.name(),
                    exact && column.type() == CellType.WIDE
                            ? "cast(t.c" + i + " as text)"
                            : cell(dialect, relation, column, i));
        }
        String select = columns.entrySet().stream()
                .map(column -> column.getValue() + " as " + quoted(column.getKey()))
                .collect(Collectors.joining(", ", "select ", ""));
        return select + from;
    }

    /** In lower case, which is how PostgreSQL reads a name that is not quoted. */
    private static void add(Map<String, String> columns, String field, String expression) {
        String name = field.toLowerCase(Locale.ROOT).substring(0, Math.min(field.length(), MAX_NAME_BYTES));
        for (int n = 2; columns.putIfAbsent(name, expression) != null; n++) {
            name = name.length() < MAX_NAME_BYTES ? name + "_" : name.substring(0, MAX_NAME_BYTES - 6) + "_" + n;
        }
    }

    private static String cell(Dialect dialect, Relation relation, Column column, int index) {
        boolean sqlite = dialect == Dialect.SQLITE;
        String expression = switch (column.type()) {
            // An address is its own sort form, which has an index.
            case ADDRESS ->
                relation.isNumbered(column)
                        ? "a#.address"
                        : column.role() == Column.Role.KEY ? "t." + relation.sortColumn(dialect, column) : "t.c#";
            // Adding makes a REAL of the digits of an integer past 64 bits, and a REAL orders and compares as a number.
            case WIDE, DECIMAL -> sqlite ? "t.c# + 0" : "t.c#";
            case JSON -> sqlite ? "t.c#" : "cast(t.c# as jsonb)";
            case TEXT ->
                "case when t.j# then " + (sqlite ? "json_extract(t.c#, '$')" : "cast(cast(t.c# as jsonb) as text)")
                        + " else t.c# end";
            case SMALL, BOOL, DAY, HOUR, TIME, MONTH -> "t.c#";
        };
        return expression.replace("#", Integer.toString(index));
    }

    public static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
