package io.sorobanrelay.plugin.tricklepay.mirror;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.store.BulkInsert;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** One contract's rows of the streams table. Write only with the control row locked. */
public record StreamTable(Dialect dialect, String contractId) {
    /** The columns that {@link #state} reads. */
    public static final String STATE =
            "id, sender, recipient, token, total_amount, withdrawn, start_time, end_time, cliff_time, cancelled";

    public Query select(Collection<BigInteger> ids) {
        if (ids.isEmpty()) {
            return Query.NOTHING;
        }
        return new Where()
                .and("contract_id = ?", contractId)
                .among(dialect, "id", ids)
                .query("select " + STATE + ", complete_through, updated_ledger, last_event_id from streams", "");
    }

    /** @param newParties whether any stored row's addresses change. SQLite rewrites the index of a column that is merely set */
    List<Query> save(List<MirrorRow> rows, boolean newParties) {
        BulkInsert<MirrorRow> insert = new BulkInsert<MirrorRow>("streams")
                .column("contract_id", "text", row -> contractId)
                .column("id", "numeric", MirrorRow::id)
                .column("sender", "text", row -> row.state().sender())
                .column("recipient", "text", row -> row.state().recipient())
                .column("token", "text", row -> row.state().token())
                .column("total_amount", "numeric", row -> row.state().total())
                .column("withdrawn", "numeric", row -> row.state().withdrawn())
                .column("start_time", "numeric", row -> row.state().start())
                .column("end_time", "numeric", row -> row.state().end())
                .column("cliff_time", "numeric", row -> row.state().cliff())
                .column("cancelled", "boolean", row -> row.state().cancelled())
                .column("complete_through", "bigint", MirrorRow::completeThrough)
                .column("updated_ledger", "bigint", MirrorRow::updatedLedger)
                .column("last_event_id", "text", row -> Objects.toString(row.lastEvent(), null));
        String conflict = newParties
                ? insert.replacing("contract_id, id")
                : insert.replacing("contract_id, id", "sender", "recipient", "token");
        return rows.isEmpty()
                ? List.of()
                : List.of(insert.query(dialect, rows, conflict), ControlTable.markDerivedStateChanged());
    }

    public List<MirrorRow> read(Sql sql, Collection<BigInteger> ids) {
        return sql.read(select(ids)).stream().map(StreamTable::row).toList();
    }

    long count(Sql sql) {
        return sql.read(Query.of("select count(*) as n from streams where contract_id = ?", contractId))
                .get(0)
                .number("n");
    }

    private static MirrorRow row(Row row) {
        EventId last = EventId.parse(requireNonNullElse(row.textOrNull("last_event_id"), ""));
        long complete = row.number("complete_through");
        return new MirrorRow(row.wide("id"), state(row), complete, row.number("updated_ledger"), last);
    }

    public static StreamState state(Row row) {
        return new StreamState(
                row.text("sender"),
                row.text("recipient"),
                row.text("token"),
                row.wide("total_amount"),
                row.wide("withdrawn"),
                row.wide("start_time"),
                row.wide("end_time"),
                row.wide("cliff_time"),
                row.flag("cancelled"));
    }
}
