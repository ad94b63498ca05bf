package io.sorobanrelay.log.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Progress;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Migrations;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Indexes;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.view.View;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a database of schema 7 or earlier into the one log, between the migrations V9 and V10. It works in short transactions and
 * notes how far it has come in each, so it needs little memory and goes on from there after a kill.
 */
public final class LogUpgrade implements Migrations.Carrier {
    private static final Logger LOG = LoggerFactory.getLogger(LogUpgrade.class);
    private static final int ROWS_AT_ONCE = 2000;

    private final OldEvents events;

    public LogUpgrade(ServiceClock clock) {
        this.events = new OldEvents(new Progress(
                "events",
                clock,
                Host.isTerminal() ? System.err : null,
                line -> LOG.info("upgrading the stored events: {}", line)));
    }

    @Override
    public boolean carrySome(Locked sql) {
        return events.carrySome(sql) || carryRows(sql) || keepView(sql);
    }

    /** How far the upgrade has copied an old table. Empty before the copy has begun. */
    static Optional<String> position(Sql sql, String source) {
        return sql.read(Query.of("select position from upgrade_progress where source = ?", source)).stream()
                .map(row -> row.text("position"))
                .findFirst();
    }

    static void advance(Locked sql, String source, String position) {
        sql.write(Query.of(
                "insert into upgrade_progress values (?, ?) on conflict (source) do update set position = excluded.position",
                source,
                position));
    }

    /** Some rows of a declared table, which were JSON. */
    private static boolean carryRows(Locked sql) {
        long id = position(sql, "tables").map(Long::parseLong).orElse(0L);
        for (Row next : sql.read(
                Query.of("select id, watch from readers where kind = 'TABLE' and id > ? order by id limit 1", id))) {
            TableState state = TableStates.of(sql, next.number("watch")).stream()
                    .filter(one -> one.id() == next.number("id"))
                    .findFirst()
                    .orElseThrow();
            String source = "table " + state.id();
            List<Row> rows = sql.read(new Where()
                    .and("table_id = ?", state.id())
                    .ifGiven("row_key > ?", position(sql, source).orElse(null))
                    .query("select row_key, cells from table_rows", "order by row_key limit ?", ROWS_AT_ONCE));
            if (rows.isEmpty()) {
                advance(sql, "tables", Long.toString(state.id()));
                return true;
            }
            Relation relation = TableStates.made(sql, state);
            List<Cells> cells = rows.stream()
                    .map(row -> Cells.of(
                            relation.layout(),
                            Json.parseOrMissing(row.text("cells").getBytes(UTF_8))))
                    .toList();
            sql.write(relation.write(sql.dialect()).fresh(sql.dialect(), cells));
            Indexes.grown(sql, state.id(), relation, cells.size());
            advance(sql, source, rows.get(rows.size() - 1).text("row_key"));
            return true;
        }
        return false;
    }

    /**
     * Puts one view on a copy of its own rows. So it keeps its grants and the users' views that stand on it when the old tables go, and
     * answers as before until the service has built its new table, which takes the definitions.
     */
    private static boolean keepView(Locked sql) {
        for (Row view :
                sql.read(Query.of("select name, query from sql_views where relation is null order by name limit 1"))) {
            String name = View.quoted(view.text("name"));
            String copy = Relation.newName(0);
            LOG.info("upgrading the view {}", Text.oneLine(view.text("name")));
            sql.write(Query.of("create table " + copy + " as " + view.text("query")));
            sql.write(sql.dialect() == Dialect.SQLITE ? Query.of("drop view if exists " + name) : Query.NOTHING);
            sql.write(Query.of((sql.dialect() == Dialect.SQLITE ? "create" : "create or replace") + " view " + name
                    + " as select * from " + copy));
            sql.write(Query.of("update sql_views set relation = ? where name = ?", copy, view.text("name")));
            return true;
        }
        return false;
    }
}
