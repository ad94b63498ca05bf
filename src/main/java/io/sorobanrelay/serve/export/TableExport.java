package io.sorobanrelay.serve.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.SortedRuns;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.read.TableQuery;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows. */
public final class TableExport implements Export {
    private final Sql sql;
    private final Schema schema;
    private final TableQuery query;
    private final Format format;
    private long left;
    private @Nullable List<String> place;
    private long rows;
    private long total = -1;
    private boolean begun;
    private boolean ended;
    private @Nullable SortedRuns sorted;

    public TableExport(Sql sql, Schema schema, TableQuery query, Format format, long limit) {
        this.sql = sql;
        this.schema = schema;
        this.query = query;
        this.format = format;
        this.left = limit;
    }

    @Override
    public @Nullable String next() {
        if (ended || left == 0) {
            return null;
        }
        List<Column> columns = query.layout().columns();
        StringBuilder text = new StringBuilder(
                begun || format != Format.CSV
                        ? ""
                        : Csv.header(columns.stream().map(Column::name).toList()));
        int wanted = (int) Math.min(left, ROWS_IN_A_PAGE);
        if (!begun && left > wanted && query.order() != null && query.order().role() != Column.Role.KEY) {
            sorted = sort(query.order());
        }
        begun = true;
        List<JsonNode> page = sorted == null
                ? read(query, wanted)
                : sorted.take(wanted).stream()
                        .map(line -> Json.parseOrMissing(
                                line.substring(line.indexOf(' ')).getBytes(UTF_8)))
                        .toList();
        ended = sorted == null ? place == null : page.size() < wanted;
        for (JsonNode cells : page) {
            text.append(
                    format == Format.JSONL
                            ? query.layout().shown(cells) + "\n"
                            : Csv.line(columns.stream()
                                    .map(column -> cell(column, cells))
                                    .toList()));
        }
        rows += page.size();
        left -= page.size();
        return text.toString();
    }

    private String cell(Column column, JsonNode cells) {
        JsonNode value = cells.path(column.name());
        if (column.byAsset()) {
            return Csv.amount(value, Layout.token(schema, column, cells));
        }
        if (column.type() == CellType.DECIMAL && value.isTextual()) {
            return Csv.number(new BigDecimal(value.asText()));
        }
        return column.type() == CellType.DAY
                ? value.asText()
                : Csv.value(value, column.type().isInteger(), column.decimals());
    }

    private List<JsonNode> read(TableQuery from, int limit) {
        TableQuery.Page page;
        try {
            page = from.page(sql, place, limit);
        } catch (StoreException e) {
            if (TableStates.all(sql).stream()
                    .noneMatch(state ->
                            state.relationName().equals(query.relation().name()))) {
                throw new OperatorError("the table was replaced while it was being exported; export it again");
            }
            throw e;
        }
        place = page.next();
        return page.rows();
    }

    /** A row whose value changed between two pages in that order would be missed or come twice, so they are read by key. */
    private SortedRuns sort(Column column) {
        SortedRuns runs = new SortedRuns(query.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder());
        sorted = runs;
        TableQuery byKey = new TableQuery(query.relation(), query.filters(), null, false);
        do {
            for (JsonNode cells : read(byKey, ROWS_IN_A_PAGE)) {
                runs.add(HexFormat.of()
                                .formatHex(Layout.sortForm(column, cells.path(column.name()))
                                        .getBytes(UTF_8)) + " " + cells);
            }
        } while (place != null);
        return runs;
    }

    @Override
    public void close() {
        if (sorted != null) {
            sorted.close();
        }
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public double progress() {
        if (total < 0 && query.relation().isMade()) {
            total = sql.one(Query.of(
                            "select count(*) as n from " + query.relation().name()))
                    .number("n");
        }
        return (double) rows / (double) Math.max(1, total);
    }
}
