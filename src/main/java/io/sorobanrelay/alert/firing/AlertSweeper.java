package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.alert.incident.Incidents;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.Writer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Deletes the buckets that no longer make a difference, and old firings, in short transactions. So alerts' state stays bounded on disk too.
 *
 * @param retention of firings; zero keeps them
 */
public record AlertSweeper(Writer writer, Duration retention, Clock clock) {
    private static final int BATCH = 2000;

    /** More in a second than ingest can add. */
    private static final int BATCHES = 20;

    public void sweep() {
        Instant cutOff = clock.instant().minus(retention);
        if (!retention.isZero() && FiringTable.hasAnyBefore(writer.database(), cutOff)) {
            writer.run(sql -> sql.write(FiringTable.deleteBefore(cutOff, BATCH)));
        }
        String due = """
                select id from alert_states s where kept_until < ?
                or exists (select 1 from alert_buckets b where b.alert = s.id and b.expires <= s.clock)
                or exists (select 1 from alert_values v where v.alert = s.id and v.expires <= s.clock)""";
        for (Row alert : writer.database().read(Query.of(due, clock.instant()))) {
            int batches = 1;
            while (writer.get(sql -> sweep(sql, alert.number("id"))) && batches < BATCHES) {
                batches++;
            }
        }
    }

    /** Says whether there may be more. */
    private boolean sweep(Locked sql, long alert) {
        // An alert that has stayed away has no use for any of its buckets, and no edit can bring it back from here.
        sql.write(Query.of(
                "update alert_states set fingerprint = '', clock = ? where id = ? and kept_until < ?",
                Long.MAX_VALUE,
                alert,
                clock.instant()));
        Object[] keys = sql
                .read(Query.of(
                        "select bucket from alert_buckets where alert = ? and expires <= (select clock from alert_states where id = ?) order by expires limit ?",
                        alert,
                        alert,
                        BATCH))
                .stream()
                .map(row -> row.text("bucket"))
                .toArray();
        if (keys.length > 0) {
            Where which = new Where().and("alert = ?", alert).and("bucket in (" + Query.marks(keys.length) + ")", keys);
            sql.write(which.query("delete from alert_entries", ""));
            sql.write(which.query("delete from alert_buckets", ""));
        }
        List<Row> values = sql.write(Query.of("""
                delete from alert_values where alert = ? and (bucket, chain, place) in (select bucket, chain, place from alert_values
                where alert = ? and expires <= (select clock from alert_states where id = ?) limit ?) returning 1""", alert, alert, alert, BATCH));
        boolean more = keys.length == BATCH || values.size() == BATCH;
        if (!more) {
            for (Row gone : sql.write(Query.of(
                    "delete from alert_states where id = ? and fingerprint = '' returning watch, name", alert))) {
                sql.write(Query.of("delete from alert_rows where alert = ?", alert));
                sql.write(Incidents.forget(alert));
                sql.write(FiringTable.forgetIfGone(gone.number("watch"), gone.text("name")));
            }
        }
        return more;
    }
}
