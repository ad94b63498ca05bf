package io.sorobanrelay.plugin.tricklepay.mirror;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.store.BulkWrite;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One contract's rows of the streams table. Write only with the control row locked. */
public record StreamTable(Dialect dialect, String contractId) {
    /** The columns that {@link #state} reads. */
    public static final String STATE =
            "id, sender, recipient, token, total_amount, withdrawn, start_time, end_time, cliff_time, cancelled";

    private static final List<String> KEY = List.of("contract_id", "id");

    /** A row as it is stored, for the transaction that read it to change. */
    record Held(MirrorRow row, @Nullable String place) {}

    public Query select(Collection<BigInteger> ids) {
        String head = "select " + STATE + ", complete_through, updated_ledger, last_event_id, " + dialect.place()
                + " from streams";
        return new Where().and("contract_id = ?", contractId).byKey(dialect, head, "id", ids);
    }

    public List<MirrorRow> read(Sql sql, Collection<BigInteger> ids) {
        return sql.read(select(ids)).stream().map(StreamTable::row).toList();
    }

    /** By id. */
    Map<BigInteger, Held> hold(Sql transaction, Collection<BigInteger> ids) {
        return transaction.read(select(ids)).stream()
                .map(row -> new Held(row(row), row.textOrNull("place")))
                .collect(Collectors.toMap(held -> held.row().id(), held -> held));
    }

    /**
     * Most changes are withdrawals, which set only a few columns: SQLite rewrites the index of a column that is merely set.
     *
     * @param held every one of them that is stored
     */
    List<Query> save(List<MirrorRow> rows, Map<BigInteger, Held> held) {
        if (rows.isEmpty()) {
            return List.of();
        }
        List<MirrorRow> created = new ArrayList<>();
        List<MirrorRow> withdrawn = new ArrayList<>();
        List<MirrorRow> rewritten = new ArrayList<>();
        for (MirrorRow row : rows) {
            Held old = held.get(row.id());
            (old == null ? created : old.row().state().hasTermsOf(row.state()) ? withdrawn : rewritten).add(row);
        }
        BulkWrite.Getter<MirrorRow> place =
                row -> requireNonNull(held.get(row.id())).place();
        return List.of(
                whole().fresh(dialect, created),
                progress().update(dialect, withdrawn, KEY, place),
                whole().update(dialect, rewritten, KEY, place),
                ControlTable.markDerivedStateChanged());
    }

    private BulkWrite<MirrorRow> progress() {
        return new BulkWrite<MirrorRow>("streams")
                .column("contract_id", "text", row -> contractId)
                .column("id", "numeric", MirrorRow::id)
                .column("withdrawn", "numeric", row -> row.state().withdrawn())
                .column("complete_through", "bigint", MirrorRow::completeThrough)
                .column("updated_ledger", "bigint", MirrorRow::updatedLedger)
                .column("last_event_id", "text", row -> Objects.toString(row.lastEvent(), null));
    }

    private BulkWrite<MirrorRow> whole() {
        return progress()
                .column("sender", "text", row -> row.state().sender())
                .column("recipient", "text", row -> row.state().recipient())
                .column("token", "text", row -> row.state().token())
                .column("total_amount", "numeric", row -> row.state().total())
                .column("start_time", "numeric", row -> row.state().start())
                .column("end_time", "numeric", row -> row.state().end())
                .column("cliff_time", "numeric", row -> row.state().cliff())
                .column("cancelled", "boolean", row -> row.state().cancelled());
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
