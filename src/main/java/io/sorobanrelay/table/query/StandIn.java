package io.sorobanrelay.table.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.view.View;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A temporary table that takes a view's place for one run of a query, where the service has not made that view yet.
 *
 * @param types of its columns, as PostgreSQL spells them
 */
public record StandIn(String name, List<String> columns, List<String> types, List<List<@Nullable Object>> rows) {
    /** @param rows as {@link Cells#json} gives them */
    public static StandIn ofTable(String name, Layout layout, List<JsonNode> rows) {
        return new StandIn(
                name,
                View.columnNames(layout, true),
                layout.columns().stream().map(StandIn::type).toList(),
                rows.stream()
                        .map(cells -> texts(layout.columns().stream().map(column -> cells.get(column.name()))))
                        .toList());
    }

    public static StandIn ofEvents(String name, Table table, Changes events) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        events.eachEvent(table, (raw, values) -> {
            List<@Nullable Object> row = new ArrayList<>(Arrays.asList(
                    raw.key(),
                    raw.contractId(),
                    Long.toString(raw.ledger()),
                    Objects.toString(raw.closedAt(), null),
                    raw.txHash()));
            row.addAll(texts(values.stream()));
            rows.add(row);
        });
        return new StandIn(
                name,
                View.columnNames(table.layout(), false),
                Stream.concat(
                                Stream.of("text", "text", "bigint", "timestamptz", "text"),
                                table.layout().columns().stream().map(StandIn::type))
                        .toList(),
                rows);
    }

    public static StandIn ofTokens(Collection<Token> tokens) {
        return new StandIn(
                View.TOKENS.name(),
                List.of("address", "decimals", "symbol"),
                List.of("text", "integer", "text"),
                tokens.stream()
                        .map(token -> Arrays.<@Nullable Object>asList(
                                token.id(), Integer.toString(token.decimals()), token.label()))
                        .toList());
    }

    private static String type(Column column) {
        return switch (column.type()) {
            case SMALL -> "bigint";
            case WIDE, DECIMAL -> "numeric";
            case BOOL -> "boolean";
            case JSON -> "jsonb";
            case ADDRESS, TEXT, DAY, HOUR, TIME, MONTH -> "text";
        };
    }

    /** Both databases take 1 and 0 for truth values. */
    private static List<@Nullable Object> texts(Stream<? extends @Nullable JsonNode> values) {
        List<@Nullable Object> texts = new ArrayList<>();
        values.forEach(value -> texts.add(
                value == null
                        ? null
                        : value.isBoolean()
                                ? Integer.toString(value.asInt())
                                : value.isValueNode() ? value.asText() : value.toString()));
        return texts;
    }

    /** It lasts until the transaction is rolled back. SQLite turns each text into what its column's type suggests. */
    void make(Connection transaction, Dialect dialect) throws SQLException {
        String declared = IntStream.range(0, columns.size())
                .mapToObj(i -> View.quoted(columns.get(i)) + " " + types.get(i))
                .collect(Collectors.joining(", "));
        try (Statement statement = transaction.createStatement()) {
            statement.execute("create temporary table " + View.quoted(name) + " (" + declared + ")");
        }
        String values = types.stream()
                .map(type -> dialect == Dialect.SQLITE ? "?" : "cast(? as " + type + ")")
                .collect(Collectors.joining(", "));
        new Query("insert into " + View.quoted(name) + " values (" + values + ")", rows).runAll(transaction);
    }
}
