package io.sorobanrelay.plugin.tricklepay.mirror;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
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
    private static final String STATE =
            "id, sender, recipient, token, total_amount, withdrawn, start_time, end_time, cliff_time, case when cancelled then 1 else 0 end";

    /** A stream is read as one text, since fetching a column from either driver costs more than splitting it off. */
    public static final String SELECT = "select concat_ws(' ', " + STATE + ") as line";

    private static final String SELECT_MIRRORED =
            "select concat_ws(' ', " + STATE + ", complete_through, updated_ledger, last_event_id) as line";

    private static final List<String> KEY = List.of("contract_id", "id");

    /** A row as it is stored, for the transaction that read it to change. */
    record Held(MirrorRow row, @Nullable String place) {}

    public Query select(Collection<BigInteger> ids) {
        String head = SELECT_MIRRORED + ", " + dialect.place() + " from streams";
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
                new MirrorTable(contractId).changed());
    }

    /** Keeps the rows under an id that nothing asks for. */
    Query setAside(String label) {
        return Query.of(
                "update streams set contract_id = ? where contract_id = ?", contractId + "#" + label, contractId);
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

    /** A stream as the API gives it. */
    public record Listed(BigInteger id, StreamState state) {}

    /** Joins the lines of a {@link #SELECT} in their order, since fetching a row costs more than splitting it off too. */
    public static Query inOneRow(Query lines) {
        return lines.within("select string_agg(line, ' ') as line from (", ") lines");
    }

    /** @param lines the row of {@link #inOneRow} */
    public static List<Listed> streams(Row lines) {
        Words words = new Words(requireNonNullElse(lines.textOrNull("line"), ""));
        List<Listed> streams = new ArrayList<>();
        while (words.hasMore()) {
            streams.add(new Listed(words.number(), state(words)));
        }
        return streams;
    }

    public static MirrorRow row(Row row) {
        Words line = new Words(row.text("line"));
        return new MirrorRow(
                line.number(),
                state(line),
                line.number().longValue(),
                line.number().longValue(),
                EventId.parse(line.text()));
    }

    private static StreamState state(Words line) {
        return new StreamState(
                line.text(),
                line.text(),
                line.text(),
                line.number(),
                line.number(),
                line.number(),
                line.number(),
                line.number(),
                line.number().signum() != 0);
    }
}
