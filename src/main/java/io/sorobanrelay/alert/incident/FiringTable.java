package io.sorobanrelay.alert.incident;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.log.Place;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The latest firings of each alert. */
public final class FiringTable {
    public static final int KEPT_FOR_AN_ALERT = 1000;

    /** Of a window's events, so many of the latest are kept with its firing. */
    public static final int MOST_CAUSES = 100;

    private FiringTable() {}

    /** @param endedAt null for one that has not ended, or is of a kind that does not last */
    public record Kept(
            long id,
            long watchId,
            String alert,
            Instant at,
            long ledger,
            String details,
            List<Place> causes,
            boolean silenced,
            @Nullable Instant endedAt) {}

    /** The firings that one transaction adds to one watch, and those that it ends. */
    static final class Additions {
        private final Locked sql;
        private final long watchId;
        private final List<Kept> added = new ArrayList<>();
        private final Map<Long, Instant> ended = new HashMap<>();
        private long nextId;

        Additions(Locked sql, long watchId, List<Report> reports) {
            this.sql = sql;
            this.watchId = watchId;
            this.nextId = ControlTable.reserveFirings(
                    sql,
                    reports.stream()
                            .filter(report -> report.phase() != Report.Phase.ENDS)
                            .count());
        }

        /** Gives its id. */
        long add(Report report, boolean silenced) {
            added.add(new Kept(
                    nextId,
                    watchId,
                    report.alert().name(),
                    requireNonNull(report.envelope().closedAt()),
                    report.envelope().ledger(),
                    report.details()
                            .put("severity", report.alert().severity().word())
                            .toString(),
                    report.causes(),
                    silenced,
                    null));
            return nextId++;
        }

        void end(long id, Report by) {
            ended.put(id, requireNonNull(by.envelope().closedAt()));
        }

        void write() {
            Map<String, List<Kept>> byAlert = added.stream().collect(Collectors.groupingBy(Kept::alert));
            sql.write(new BulkWrite<Kept>("alert_firings")
                    .column("id", "bigint", Kept::id)
                    .column("watch", "integer", one -> (int) one.watchId())
                    .column("alert", "text", Kept::alert)
                    .column("fired_at", "bigint", Kept::at)
                    .column("ledger", "bigint", Kept::ledger)
                    .column("details", "text", Kept::details)
                    .column("places", "text", one -> Place.toText(one.causes()))
                    .column("silenced", "boolean", Kept::silenced)
                    .query(
                            sql.dialect(),
                            byAlert.values().stream()
                                    .flatMap(its -> its.stream().skip(Math.max(0, its.size() - KEPT_FOR_AN_ALERT)))
                                    .toList(),
                            ""));
            sql.write(FiringTable.end(ended));
            sql.write(Query.each(
                    """
                    delete from alert_firings where watch = ? and alert = ?
                    and id <= (select id from alert_firings where watch = ? and alert = ? order by id desc limit 1 offset ?)""", byAlert.keySet(), alert -> Arrays.asList(watchId, alert, watchId, alert, KEPT_FOR_AN_ALERT)));
        }
    }

    /** @param times by id */
    public static Query end(Map<Long, Instant> times) {
        return Query.each(
                "update alert_firings set ended_at = ? where id = ?",
                times.entrySet(),
                one -> Arrays.asList(one.getValue(), one.getKey()));
    }

    /** Ends the open firings of an alert that an edit has removed. A null time opens them again, for when the edit is undone. */
    public static Query endOpen(long stateId, @Nullable Instant time) {
        return Query.of(
                "update alert_firings set ended_at = cast(? as bigint) where id in (select firing from alert_incidents where alert = ?)",
                time,
                stateId);
    }

    /** Newest first. */
    public static List<Kept> read(Sql sql, Where which, int limit) {
        return sql.read(which.query("select * from alert_firings", "order by id desc limit ?", limit)).stream()
                .map(row -> new Kept(
                        row.number("id"),
                        row.number("watch"),
                        row.text("alert"),
                        row.instant("fired_at"),
                        row.number("ledger"),
                        row.text("details"),
                        Place.fromText(row.text("places")),
                        row.flag("silenced"),
                        row.instantOrNull("ended_at")))
                .toList();
    }

    public static boolean hasAnyBefore(Sql sql, Instant time) {
        return sql.exists(Query.of("select 1 from alert_firings where fired_at < ? order by fired_at limit 1", time));
    }

    public static Query deleteBefore(Instant time, int limit) {
        return Query.of(
                "delete from alert_firings where id in (select id from alert_firings where fired_at < ? order by fired_at limit ?)",
                time,
                limit);
    }

    /** Those of an alert whose name no longer has any state. */
    public static Query forgetIfGone(long watchId, String alert) {
        return Query.of(
                "delete from alert_firings where watch = ? and alert = ? and not exists (select 1 from alert_states where watch = ? and name = ?)",
                watchId,
                alert,
                watchId,
                alert);
    }

    public static Query handOn(long watchId, long heir) {
        return Query.of("update alert_firings set watch = ? where watch = ?", heir, watchId);
    }
}
