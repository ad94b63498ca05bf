package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The row of each watch. One that {@code cursor reset} has retired is never read. */
public final class WatchTable {
    private static final BulkWrite<Map.Entry<Long, WatchState>> SAVE = new BulkWrite<Map.Entry<Long, WatchState>>(
                    "watches")
            .column("id", "integer", Map.Entry::getKey)
            .column("watch_key", "text", row -> row.getValue().key())
            .column("rpc_cursor", "text", row -> row.getValue().position().cursor())
            .column("start_ledger", "bigint", row -> startLedger(row.getValue().position()))
            .column("rewound", "boolean", row -> row.getValue().rewound())
            .column("high_water", "text", row -> Objects.toString(row.getValue().highWater(), null))
            .column("announce_from", "bigint", row -> row.getValue().announceFrom())
            .column("last_event_ledger", "bigint", row -> row.getValue().lastEventLedger())
            .column("chain_ledger", "bigint", row -> row.getValue().chainLedger())
            .column("chain_time", "bigint", row -> row.getValue().chainTime())
            .column("polled_at", "bigint", row -> row.getValue().polledAt());

    private WatchTable() {}

    private static @Nullable Long startLedger(Position position) {
        return position.cursor() == null ? position.knownLedger() : null;
    }

    /** By key. */
    public static Map<String, StoredWatch> all(Sql sql) {
        return select(sql, new Where()).collect(Collectors.toMap(StoredWatch::key, row -> row));
    }

    public static Map<Long, StoredWatch> byId(Sql sql, Collection<Long> ids) {
        return select(sql, new Where().oneOf(sql.dialect(), "id", ids))
                .collect(Collectors.toMap(StoredWatch::id, row -> row));
    }

    public static Optional<StoredWatch> find(Sql sql, String key) {
        return select(sql, new Where().and("watch_key = ?", key)).findFirst();
    }

    /** @throws IllegalStateException if there is none, as after its database was replaced */
    public static StoredWatch get(Sql sql, long id) {
        return select(sql, new Where().and("id = ?", id))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("the database has lost a watch's position"));
    }

    private static Stream<StoredWatch> select(Sql sql, Where where) {
        return sql.read(where.and("retired_at is null").query("select * from watches", "")).stream()
                .map(StoredWatch::of);
    }

    /** The id of each key. */
    public static Map<String, Long> ids(Sql sql) {
        return sql.read(Query.of("select id, watch_key from watches where retired_at is null")).stream()
                .collect(Collectors.toMap(row -> row.text("watch_key"), row -> row.number("id")));
    }

    /** For {@link WatchProgress}. */
    public static Query progress() {
        return Query.of(
                "select watches.*, gaps.*, recent_ledgers, recent_millis, read_at, lake_read_at, lake_problem, rpc_floor, "
                        + Coverage.COLUMNS
                        + ", (select string_agg(ends_at || ' ' || alert, ',') from alert_silences s where s.watch = watches.id) as silences"
                        + ", case when watches.id in (select factory from watches) then (select max(last_ledger) from pruned_events p where p.watch = watches.id) end as pruned"
                        + " from watches left join gaps on gaps.watch = watches.id cross join history where retired_at is null order by from_ledger");
    }

    /** @param states by id */
    public static Query save(Dialect dialect, Map<Long, WatchState> states) {
        return SAVE.query(dialect, List.copyOf(states.entrySet()), SAVE.replacing("id", "watch_key"));
    }

    /** Saves the state of the watch with its key, which begins there if it is new. Gives its id. */
    public static long put(Locked sql, WatchState state) {
        Optional<StoredWatch> known = find(sql, state.key());
        long id = known.map(StoredWatch::id).orElseGet(() -> sql.nextId("watches"));
        sql.write(save(sql.dialect(), Map.of(id, state)));
        if (known.isEmpty()) {
            sql.write(set(id, "default_start = announce_from, first_ledger = start_ledger"));
        }
        return id;
    }

    /** @param assignments with a {@code ?} for each of the values */
    static Query set(long id, String assignments, @Nullable Object... values) {
        return Query.of("update watches set " + assignments + " where id = " + id, values);
    }

    /** For what was stored behind the cursor, so that it is not news after the cursor is moved back. */
    public static Query raiseMark(long id, EventId mark) {
        return Query.of(
                "update watches set high_water = ?, last_event_ledger = ? where id = ? and (high_water is null or high_water < ?)",
                mark.toString(),
                mark.ledger(),
                id,
                mark.toString());
    }

    /** @param lastSeqs by id */
    public static Query storedThrough(Map<Long, Long> lastSeqs) {
        return Query.each(
                "update watches set last_seq = ? where id = ?",
                lastSeqs.entrySet(),
                last -> Arrays.asList(last.getValue(), last.getKey()));
    }

    /** For a cursor that has passed over ledgers unread. */
    static Query jump(long id) {
        return set(id, "jumps = jumps + 1");
    }

    /** @param ledger 0 for none */
    public static Query noteUntraced(long id, long ledger) {
        return ledger == 0
                ? Query.NOTHING
                : Query.of(
                        "update watches set untraced_ledger = ? where id = ? and untraced_ledger < ?",
                        ledger,
                        id,
                        ledger);
    }

    /** Keeps every batch that was prepared before this from committing for the watch. */
    public static Query revise(long id) {
        return set(id, "revision = revision + 1");
    }

    public static Query putInForce(long id, Digests digests) {
        return set(
                id,
                "definition = ?, listed_with = ?, alerts = ?",
                digests.definition(),
                digests.listed(),
                digests.alerts());
    }

    /** @param keys those that it has now, and those whose mail waits for another of their kind */
    public static Query recordDestinations(long id, List<String> keys) {
        return set(id, "destinations = ?", String.join(",", keys));
    }

    /** Frees its key for another watch. */
    static Query giveUpKey(long id) {
        return set(id, "watch_key = watch_key || '#' || id");
    }

    public static Query retire(long id, Instant at) {
        return set(id, "watch_key = watch_key || '#' || id, left_at = ?, retired_at = ?", at, at);
    }

    /** For stored events whose watch is no longer known. Gives its id. */
    public static long putUnfollowed(Locked sql, String key, long ledger) {
        long id = put(sql, WatchState.starting(key, new Position.FromLedger(ledger), ledger));
        sql.write(set(id, "left_at = 0"));
        return id;
    }

    /** Gives the cohort of the members that are joining. */
    static long nextCohort(Locked sql, long id) {
        return sql.write(Query.of("update watches set cohort = cohort + 1 where id = ? returning cohort", id))
                .get(0)
                .number("cohort");
    }
}
