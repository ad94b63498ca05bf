package io.sorobanrelay.watch;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.coverage.Coverage;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.bulk.BulkWrite;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Each watch's position and high-water mark. Its row in {@code contracts} has its id as {@code contract_id}, a group's too. */
public final class WatchTable {
    private static final BulkWrite<WatchState> SAVE = new BulkWrite<WatchState>("contracts")
            .column("contract_id", "text", WatchState::watchId)
            .column("rpc_cursor", "text", state -> state.position().cursor())
            .column(
                    "start_ledger",
                    "bigint",
                    state ->
                            state.position().cursor() == null ? state.position().knownLedger() : null)
            .column("rewound", "boolean", WatchState::rewound)
            .column("high_water", "text", state -> Objects.toString(state.highWater(), null))
            .column("announce_from", "bigint", WatchState::announceFrom)
            .column("last_event_ledger", "bigint", WatchState::lastEventLedger)
            .column("chain_ledger", "bigint", WatchState::chainLedger)
            .column("chain_time", "bigint", WatchState::chainTime)
            .column("polled_at", "bigint", WatchState::polledAt);

    private WatchTable() {}

    public static Query select(List<String> contractIds) {
        return Query.with(
                "select * from contracts where contract_id in (" + Query.marks(contractIds.size()) + ")", contractIds);
    }

    public static Map<String, WatchState> all(Sql sql) {
        return byId(sql.read(Query.of("select * from contracts")));
    }

    public static Map<String, Row> rows(Sql sql) {
        return sql.read(Query.of("select * from contracts")).stream()
                .collect(Collectors.toMap(row -> row.text("contract_id"), row -> row));
    }

    public static Map<String, WatchState> byId(List<Row> rows) {
        return rows.stream().map(WatchTable::state).collect(Collectors.toMap(WatchState::watchId, state -> state));
    }

    /** Call it only with the control row locked. */
    public static Query save(Dialect dialect, List<WatchState> states) {
        return SAVE.query(dialect, states, SAVE.replacing("contract_id"));
    }

    /** For {@link WatchProgress}. */
    public static Query progress() {
        return Query.of("select *, " + Coverage.COLUMNS
                + " from contracts left join gaps using (contract_id) cross join history order by from_ledger");
    }

    /** Keeps every page that was planned before this from committing. */
    public static Query reviseAll() {
        return Query.of("update contracts set revision = revision + 1");
    }

    /** For what a catch-up or history has taken behind the cursor, so that it is not news again after the watch's cursor is moved back. */
    public static Query raiseMark(String watchId, EventId mark) {
        return Query.of("""
            update contracts set high_water = ?, last_event_ledger = ?
            where contract_id = ? and (high_water is null or high_water < ?)""", mark.toString(), mark.ledger(), watchId, mark.toString());
    }

    /** @param digests from {@link Catalog#digests} */
    public static Query putInForce(Map<String, String> digests) {
        return new Query(
                "update contracts set definition = ? where contract_id = ?",
                digests.entrySet().stream()
                        .map(one -> Arrays.<@Nullable Object>asList(one.getValue(), one.getKey()))
                        .toList());
    }

    public static boolean isInForce(@Nullable Row row, @Nullable String digest) {
        return row != null && row.flag("followed") && row.text("definition").equals(digest);
    }

    /** Whose row it is: its own, or the one that it catches up with. */
    static String watchId(Row row) {
        return requireNonNullElse(row.textOrNull("catches_up"), row.text("contract_id"));
    }

    /** Null unless the row is a catch-up's. */
    static @Nullable EventId through(Row row) {
        return EventId.parse(row.textOrNull("through"));
    }

    /** Notes where new contracts begin. */
    public static Query recordFirstLedgers() {
        return Query.of("update contracts set first_ledger = start_ledger where first_ledger is null");
    }

    /** @throws IllegalStateException if it has none, as after its database was replaced */
    public static Row row(Sql sql, String contractId) {
        return sql.read(select(List.of(contractId))).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("the database has no position for " + contractId));
    }

    /** The keys of the destinations that the watch had at the last start or edit. */
    public static List<String> destinations(Sql sql, String contractId) {
        String keys = row(sql, contractId).text("destinations");
        return keys.isEmpty() ? List.of() : List.of(keys.split(",", -1));
    }

    public static Query recordDestinations(String contractId, List<String> keys) {
        return Query.of(
                "update contracts set destinations = ? where contract_id = ?", String.join(",", keys), contractId);
    }

    /** Forgets a fingerprint that differs, so that the events are read again even if the edit is soon undone. */
    public static Query noteDefinition(String contractId, String fingerprint) {
        return Query.of(
                "update contracts set decoded_with = '' where contract_id = ? and decoded_with <> ?",
                contractId,
                fingerprint);
    }

    /** Spares a contract that has no stored events a search for them. */
    public static Query decodedIfEmpty(String contractId, String fingerprint) {
        return Query.of(
                "update contracts set decoded_with = ? where contract_id = ? and not exists (select 1 from events where contract_id = ?)",
                fingerprint,
                contractId,
                contractId);
    }

    public static Query decodedWith(String contractId, String fingerprint) {
        return Query.of("update contracts set decoded_with = ? where contract_id = ?", fingerprint, contractId);
    }

    public static WatchState state(Row row) {
        String cursor = row.textOrNull("rpc_cursor");
        String mark = row.textOrNull("high_water");
        return new WatchState(
                row.text("contract_id"),
                cursor == null ? new Position.FromLedger(row.number("start_ledger")) : Position.ofCursor(cursor),
                row.flag("rewound"),
                EventId.parse(mark),
                row.number("announce_from"),
                row.numberOrNull("last_event_ledger"),
                row.numberOrNull("chain_ledger"),
                row.instantOrNull("chain_time"),
                row.instantOrNull("polled_at"));
    }
}
