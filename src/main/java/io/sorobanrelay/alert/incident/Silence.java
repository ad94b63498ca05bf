package io.sorobanrelay.alert.incident;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A time in which an operator wants no messages of a definition, or of one of its alerts.
 *
 * @param alert empty for the whole definition
 * @param held how many firings or announcements it has held back
 */
public record Silence(long watchId, String alert, Instant beganAt, Instant endsAt, long held) {
    /** So that a slip of the hand cannot silence an alert for a year. */
    public static final Duration LONGEST = Duration.ofDays(30);

    /** A silence that has ended stays in this list until its end has been announced. */
    public static List<Silence> all(Sql sql) {
        return sql.read(Query.of("select * from alert_silences order by ends_at, watch, alert")).stream()
                .map(row -> new Silence(
                        row.number("watch"),
                        row.text("alert"),
                        row.instant("began_at"),
                        row.instant("ends_at"),
                        row.number("held")))
                .toList();
    }

    /** Begins a silence, or changes the end of the existing silence. */
    public static Query set(long watchId, String alert, Instant now, Instant end) {
        return Query.of("""
                insert into alert_silences (watch, alert, began_at, ends_at) values (?, ?, ?, ?)
                on conflict (watch, alert) do update set ends_at = excluded.ends_at""", watchId, alert, now, end);
    }

    public static Query handOn(long watchId, long heir) {
        return Query.of("update alert_silences set watch = ? where watch = ?", heir, watchId);
    }

    public boolean isOver(Instant now) {
        return !endsAt.isAfter(now);
    }

    /** @param name of an alert, or empty for what the definition announces without one */
    boolean covers(long watch, String name) {
        return watchId == watch && (alert.isEmpty() || alert.equals(name));
    }

    /** As the command takes it. */
    public String target(String definition) {
        return alert.isEmpty() ? definition : definition + "/" + alert;
    }

    public Query holdMore(long count) {
        return Query.of(
                "update alert_silences set held = held + ? where watch = ? and alert = ?", count, watchId, alert);
    }

    public Query delete() {
        return Query.of("delete from alert_silences where watch = ? and alert = ?", watchId, alert);
    }
}
