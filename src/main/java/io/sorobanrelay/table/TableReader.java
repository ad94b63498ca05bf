package io.sorobanrelay.table;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.table.source.SqlQuery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads a definition's {@code tables}, or says at which line one is wrong.
 *
 * @param ofSeveral whether it follows several contracts
 * @param lists gives the addresses that a list's name, a file or the node itself holds
 */
public record TableReader(Schema schema, boolean ofSeveral, Function<YamlNode, Set<String>> lists) {
    public static final int MAX_KEYS = 5;
    private static final int MAX_TABLES = 20;
    /** The parameters of a table's route that are not filters. */
    public static final List<String> RESERVED = List.of("order", "limit", "cursor");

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
        List<Table> tables = new ArrayList<>();
        BiConsumer<YamlNode, Table> add = (where, table) -> {
            if (!names.add(table.name().toLowerCase(Locale.ROOT))) {
                throw where.error(where.name() + " makes the table " + table.name()
                        + ", but the file has one of that name already");
            }
            tables.add(table);
        };
        Stream.of(Observed.STORAGE, Observed.READING)
                .flatMap(kind -> schema.observed(kind).stream())
                .forEach(event -> add.accept(
                        event.nodeIn(file), StateTables.current(schema, event, ofSeveral, event.nodeIn(file))));
        file.find("balances").ifPresent(where -> add.accept(where, StateTables.polled(Polled.BALANCES)));
        file.children("alerts").stream()
                .flatMap(alert -> alert.find("expires").stream())
                .findFirst()
                .ifPresent(where -> {
                    if (schema.wallets() != null) {
                        throw where.error("expires is for contracts, and this file follows wallets");
                    }
                    add.accept(where, StateTables.polled(Polled.LIFETIMES));
                });
        file.children("tables")
                .forEach(table -> tables.add(
                        table.isMap() && table.find("sql").isPresent()
                                ? ofQuery(table)
                                : new RulesReader(schema, lists, table).read()));
        return tables;
    }

    private static Table ofQuery(YamlNode table) {
        YamlNode key = table.allowing("sql", "key", "uses", "every").get("key");
        if (key.isMap() || key.items().size() > MAX_KEYS) {
            throw key.error("the key of a query is a list of up to " + MAX_KEYS
                    + " of its columns, such as [pair]. A query of one row has []");
        }
        List<String> keys = key.items().stream()
                .map(one -> checkedName(one, one.text().toLowerCase(Locale.ROOT), true))
                .distinct()
                .toList();
        return Table.ofQuery(table.name(), keys, SqlQuery.read(table));
    }

    static String checkedName(YamlNode where, String column, boolean isKey) {
        if (!column.matches(Column.NAME) || (isKey && RESERVED.contains(column))) {
            throw where.error("a column's name is up to 60 letters, digits and _, and a key's is none of "
                    + String.join(", ", RESERVED));
        }
        return column;
    }
}
