package io.sorobanrelay.watch;

import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.coverage.MissingTable;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.table.TableStates;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code cursor reset} does. */
public final class Retirement {
    private Retirement() {}

    /**
     * Moves everything that is known of a watch into the retired tables, apart from events that another watch has too. Gives how
     * many events that was.
     */
    public static long retire(Sql transaction, Watch watch, Instant now) {
        String id = watch.id();
        transaction.write(ControlTable.markReset());
        Where own = watch.isGroup()
                ? TakenEvents.eventsOf(id).and("contract_id not in (select contract_id from contracts where followed)")
                : new Where().and("contract_id = ?", id);
        TakenEvents.byNoOther(own, id);
        long events = transaction
                .read(own.query("select count(*) as n from events", ""))
                .get(0)
                .number("n");
        move(transaction, "events", own, now);
        move(transaction, "failed_events", new Where().and("watch = ?", id), now);
        move(transaction, "contracts", new Where().and("contract_id = ?", id), now);
        transaction.write(TakenEvents.forget(id));
        transaction.write(Query.of("delete from gaps where contract_id = ?", id));
        transaction.write(MissingTable.forget(id));
        MemberTable.forget(transaction, id);
        transaction.write(AlertTable.forget(id));
        transaction.write(TableStates.forget(id));
        return events;
    }

    private static void move(Sql transaction, String table, Where rows, Instant now) {
        // By name, so that neither a column that only one of the two has nor their order matters.
        String columns = columns(transaction, table).stream()
                .filter(columns(transaction, "retired_" + table)::contains)
                .collect(Collectors.joining(", "));
        transaction.write(rows.query(
                "insert into retired_" + table + " (retired_at, " + columns + ") select " + now.toEpochMilli() + ", "
                        + columns + " from " + table,
                ""));
        transaction.write(rows.query("delete from " + table, ""));
    }

    private static Set<String> columns(Sql sql, String table) {
        return sql.read(Query.of("select t.* from control left join (select * from " + table + " limit 0) t on true"))
                .get(0)
                .columns()
                .keySet();
    }
}
