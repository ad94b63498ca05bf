package io.sorobanrelay.alert.incident;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Reads and writes stored incidents. An instance holds the incidents that one transaction opens or ends. */
public final class Incidents {
    private final Locked sql;
    private final ToLongFunction<Alert> stateIds;
    private final List<Incident> stored = new ArrayList<>();
    private final Map<List<Object>, Incident> open = new LinkedHashMap<>();

    Incidents(Locked sql, List<Report> reports, ToLongFunction<Alert> stateIds) {
        this.sql = sql;
        this.stateIds = stateIds;
        reports.stream()
                .filter(report -> report.phase() != Report.Phase.ONCE)
                .collect(Collectors.groupingBy(
                        report -> stateIds.applyAsLong(report.alert()),
                        Collectors.mapping(Report::subject, Collectors.toSet())))
                .forEach((alert, subjects) -> stored.addAll(all(sql.read(
                        of(alert).byKey(sql.dialect(), "select * from alert_incidents", "subject", subjects)))));
        stored.forEach(this::put);
    }

    Optional<Incident> take(Report report) {
        return Optional.ofNullable(open.remove(List.of(stateIds.applyAsLong(report.alert()), report.subject())));
    }

    void put(Incident incident) {
        open.put(List.of(incident.alert(), incident.subject()), incident);
    }

    void write() {
        replace(sql, stored, List.copyOf(open.values()));
    }

    public static void replace(Locked sql, List<Incident> old, List<Incident> added) {
        sql.write(Query.each(
                "delete from alert_incidents where alert = ? and subject = ?",
                old,
                one -> Arrays.asList(one.alert(), one.subject())));
        sql.write(new BulkWrite<Incident>("alert_incidents")
                .column("alert", "bigint", Incident::alert)
                .column("subject", "text", Incident::subject)
                .column("firing", "bigint", Incident::firing)
                .column("known_as", "text", one -> one.knownAs().toString())
                .column("pagers", "text", one -> String.join(",", one.pagers()))
                .column("owed", "text", one -> one.owed().name())
                .column("mail", "text", one -> Objects.toString(one.mail(), null))
                .column("look_at", "bigint", Incident::lookAt)
                .query(sql.dialect(), added, ""));
    }

    /** The alerts' states that have a window to test, something that is {@code owed}, or a pager's incident though they are out of force. */
    public static List<Row> statesWithWork(Sql sql) {
        return sql.read(Query.of("""
                select * from (select s.*,
                  exists (select 1 from alert_incidents i where i.alert = s.id and look_at is not null and look_at <= s.clock) as due,
                  exists (select 1 from alert_incidents i where i.alert = s.id and owed <> 'NOBODY') as owed,
                  exists (select 1 from alert_incidents i where i.alert = s.id and pagers <> '') as paged
                from alert_states s) t where case when kept_until is null then due or owed else paged end"""));
    }

    public static List<Incident> due(Sql sql, long alert, long clock, int limit) {
        return first(sql, of(alert).and("look_at is not null and look_at <= ?", clock), "order by look_at", limit);
    }

    public static List<Incident> owed(Sql sql, long alert, int limit) {
        return first(sql, of(alert).and("owed <> 'NOBODY'"), "order by firing", limit);
    }

    public static List<Incident> paged(Sql sql, long alert, int limit) {
        return first(sql, of(alert).and("pagers <> ''"), "", limit);
    }

    /** Of an alert that is gone for good. */
    public static Query forget(long alert) {
        return Query.of("delete from alert_incidents where alert = ?", alert);
    }

    private static List<Incident> first(Sql sql, Where which, String order, int limit) {
        return all(sql.read(which.query("select * from alert_incidents", order + " limit ?", limit)));
    }

    private static Where of(long alert) {
        return new Where().and("alert = ?", alert);
    }

    private static List<Incident> all(List<Row> rows) {
        return rows.stream().map(Incident::of).toList();
    }
}
