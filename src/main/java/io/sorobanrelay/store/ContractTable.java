package io.sorobanrelay.store;

import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.Position;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Each contract's position and high-water mark. */
public final class ContractTable {
    private static final BulkInsert<ContractState> SAVE = new BulkInsert<ContractState>("contracts")
            .column("contract_id", "text", ContractState::contractId)
            .column("rpc_cursor", "text", state -> state.position().cursor())
            .column(
                    "start_ledger",
                    "bigint",
                    state ->
                            state.position().cursor() == null ? state.position().knownLedger() : null)
            .column("rewound", "boolean", ContractState::rewound)
            .column("high_water", "text", state -> Objects.toString(state.highWater(), null))
            .column("announce_from", "bigint", ContractState::announceFrom)
            .column("last_event_ledger", "bigint", ContractState::lastEventLedger)
            .column("chain_ledger", "bigint", ContractState::chainLedger)
            .column("chain_time", "bigint", ContractState::chainTime)
            .column("polled_at", "bigint", ContractState::polledAt);

    private ContractTable() {}

    public static Query select(List<String> contractIds) {
        return Query.with(
                "select * from contracts where contract_id in (" + Query.marks(contractIds.size()) + ")", contractIds);
    }

    public static Map<String, ContractState> all(Sql sql) {
        return byId(sql.read(Query.of("select * from contracts")));
    }

    public static Map<String, ContractState> byId(List<Row> rows) {
        return rows.stream()
                .map(ContractTable::state)
                .collect(Collectors.toMap(ContractState::contractId, state -> state));
    }

    /** Call it only with the control row locked. */
    public static Query save(Dialect dialect, List<ContractState> states) {
        return SAVE.query(dialect, states, SAVE.replacing("contract_id"));
    }

    /** For {@link ContractProgress}. */
    public static Query progress() {
        return Query.of(
                "select *, (select count(*) from failed_events f where f.contract_id = c.contract_id) as failed from contracts c");
    }

    /** Notes where new contracts begin. */
    public static Query recordFirstLedgers() {
        return Query.of("update contracts set first_ledger = start_ledger where first_ledger is null");
    }

    /** @param incomplete whether streams are known to be missing until the walk is done */
    public static Query askForWalk(String contractId, boolean incomplete) {
        return Query.of(
                "update contracts set walk_asked = walk_asked + 1, incomplete = incomplete or ? where contract_id = ?",
                incomplete,
                contractId);
    }

    /** Ends a walk. It settles the request that it began with, but not one that was made since. */
    public static Query walked(String contractId, long request) {
        return Query.of(
                "update contracts set walk_asked = case when walk_asked = ? then 0 else walk_asked end, incomplete = false where contract_id = ?",
                request,
                contractId);
    }

    /** Moves everything that is known of a contract into the retired tables. Gives how many events that was. */
    public static long retire(Sql transaction, String contractId, Instant now) {
        long events = transaction
                .read(Query.of("select count(*) as n from events where contract_id = ?", contractId))
                .get(0)
                .number("n");
        transaction.write(Query.of("update control set mirror_version = mirror_version + 1, pruned_seq = last_seq"));
        for (String table : List.of("contracts", "events", "streams", "failed_events")) {
            transaction.write(Query.of(
                    "insert into retired_" + table + " select cast(? as bigint), t.* from " + table
                            + " t where contract_id = ?",
                    now,
                    contractId));
            transaction.write(Query.of("delete from " + table + " where contract_id = ?", contractId));
        }
        return events;
    }

    /** The keys of the destinations that the contract had at the last start. */
    public static List<String> destinations(Sql sql, String contractId) {
        String keys = sql.read(select(List.of(contractId))).get(0).text("destinations");
        return keys.isEmpty() ? List.of() : List.of(keys.split(",", -1));
    }

    public static Query recordDestinations(String contractId, List<String> keys) {
        return Query.of(
                "update contracts set destinations = ? where contract_id = ?", String.join(",", keys), contractId);
    }

    public static Query decodedWith(String contractId, String fingerprint) {
        return Query.of("update contracts set decoded_with = ? where contract_id = ?", fingerprint, contractId);
    }

    static ContractState state(Row row) {
        String cursor = row.textOrNull("rpc_cursor");
        String mark = row.textOrNull("high_water");
        return new ContractState(
                row.text("contract_id"),
                cursor == null ? new Position.FromLedger(row.number("start_ledger")) : Position.ofCursor(cursor),
                row.flag("rewound"),
                mark == null ? null : EventId.parse(mark),
                row.number("announce_from"),
                row.numberOrNull("last_event_ledger"),
                row.numberOrNull("chain_ledger"),
                row.instantOrNull("chain_time"),
                row.instantOrNull("polled_at"));
    }
}
