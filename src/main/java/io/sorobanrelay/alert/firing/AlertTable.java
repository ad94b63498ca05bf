package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.alert.incident.Silence;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which alerts have state. */
public final class AlertTable {
    private static final Logger LOG = LoggerFactory.getLogger(AlertTable.class);

    private AlertTable() {}

    /** Each that is in force, with its {@code watch_key} and whether it has a window or a row that has fired and is {@code unarmed} still. */
    public static Query all() {
        return Query.of("""
                select s.*, watch_key,
                  exists (select 1 from alert_buckets b where b.alert = s.id and not b.armed and b.expires > s.clock)
                    or exists (select 1 from alert_rows r where r.alert = s.id) as unarmed
                from alert_states s join watches w on w.id = s.watch where kept_until is null""");
    }

    /** By name, the state of each of a watch's alerts. */
    public static Map<String, Row> rows(Sql sql, long watchId) {
        return sql.read(Query.of("select * from alert_states where watch = ? and kept_until is null", watchId)).stream()
                .collect(Collectors.toMap(row -> row.text("name"), row -> row));
    }

    /**
     * Gives each of a watch's alerts the state that it had, if it is unchanged, and begins the rest afresh. The state of any other is
     * set aside.
     *
     * @param source the definition's name, for the log; empty if the definition is gone
     */
    public static void settle(Locked sql, long watchId, String source, List<Alert> alerts, Instant now) {
        Map<String, String> wanted = new LinkedHashMap<>();
        alerts.forEach(alert -> wanted.put(alert.name(), alert.fingerprint()));
        String keep = "update alert_states set kept_until = cast(? as bigint) where id = ?";
        for (Row row : sql.read(Query.of("select * from alert_states where watch = ? order by id desc", watchId))) {
            Instant until = row.instantOrNull("kept_until");
            if ((until == null || until.isAfter(now)) && wanted.remove(row.text("name"), row.text("fingerprint"))) {
                if (until != null) {
                    sql.write(Query.of(keep, null, row.number("id")));
                    sql.write(FiringTable.endOpen(row.number("id"), null));
                }
            } else if (until == null) {
                sql.write(Query.of(keep, now.plus(SetAside.TERM), row.number("id")));
                sql.write(FiringTable.endOpen(row.number("id"), now));
                if (!source.isEmpty()) {
                    LOG.info(
                            "the alert {} of {} has been changed or removed. Its state is kept for a day, in case the edit is undone",
                            row.text("name"),
                            source);
                }
            }
        }
        wanted.forEach((name, fingerprint) -> sql.write(Query.of(
                "insert into alert_states (id, watch, name, fingerprint) values (?, ?, ?, ?)",
                sql.nextId("alert_states"),
                watchId,
                name,
                fingerprint)));
    }

    /** To a new watch that takes the place of one which has ended. */
    public static void handOn(Locked sql, long watchId, long heir) {
        sql.write(Query.of("update alert_states set watch = ? where watch = ?", heir, watchId));
        sql.write(FiringTable.handOn(watchId, heir));
        sql.write(Silence.handOn(watchId, heir));
    }
}
