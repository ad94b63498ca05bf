package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.export.Export;
import io.sorobanrelay.serve.export.TableExport;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Cursors;
import io.sorobanrelay.serve.http.Downloads;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.TableQuery;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.view.ServedTable;
import io.sorobanrelay.table.view.Unchanged;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables that definitions declare. */
public final class TablesApi {
    private static final String CSV = ".csv";

    private final Access access;
    private final Sql sql;
    private final Clock clock;
    private final SharedReads reads;
    private final Unchanged<List<Object>, Standing> standings = new Unchanged<>();

    /** @param coverage how far its sums can be trusted */
    private record Standing(ServedTable table, ObjectNode coverage) {}

    public TablesApi(Access access, Sql sql, Clock clock) {
        this.access = access;
        this.clock = clock;
        this.sql = sql;
        this.reads = new SharedReads(sql);
    }

    public Reply list(Request request) {
        Map<String, WatchProgress> progress = progress();
        ObjectNode body = Json.object();
        ArrayNode tables = body.putArray("tables");
        Viewer viewer = access.viewer(request);
        for (ServedTable table : ServedTable.all(viewer.catalog(), TableStates.declaredBy(sql, List.of())).stream()
                .filter(one -> one.isVisibleTo(viewer))
                .toList()) {
            ObjectNode json = tables.addObject()
                    .put("contract", table.watch().schema().name())
                    .put("name", table.table().name())
                    .put("path", "/tables/" + table.path());
            ArrayNode columns = json.putArray("columns");
            table.layout()
                    .columns()
                    .forEach(column -> columns.addObject()
                            .put("name", column.name())
                            .put("role", column.role().name().toLowerCase(Locale.ROOT))
                            .put(
                                    "type",
                                    column.type().isInteger()
                                            ? "integer"
                                            : column.type().name().toLowerCase(Locale.ROOT))
                            .put("decimals", column.byAsset() ? null : Integer.valueOf(column.decimals()))
                            .put("symbol", column.symbol())
                            .put(
                                    "meaning",
                                    column.meaning() == null
                                            ? null
                                            : column.meaning().name().toLowerCase(Locale.ROOT)));
            table.coverage(json, progress, sql, clock.instant());
        }
        return Reply.live(body);
    }

    private Map<String, WatchProgress> progress() {
        return WatchProgress.byKey(sql.read(WatchTable.progress()));
    }

    public boolean isExport(Request request) {
        return request.segment(2).endsWith(CSV);
    }

    /** It is read before the rows, so that they are never older than it says. */
    private Standing find(Request request) {
        Viewer viewer = access.viewer(request);
        String file = request.segment(2);
        String name = isExport(request) ? file.substring(0, file.length() - CSV.length()) : file;
        ServedTable.Named named;
        try {
            named = ServedTable.named(viewer.catalog(), request.segment(1), name);
        } catch (IllegalArgumentException e) {
            throw new HttpError(404, String.valueOf(e.getMessage()));
        }
        Standing standing = standings.get(
                reads.since(request.arrivedNanos), List.of(named.watch().key(), named.table()), () -> {
                    Map<String, WatchProgress> progress = progress();
                    ServedTable table = named.served(sql);
                    return new Standing(table, table.coverage(Json.object(), progress, sql, clock.instant()));
                });
        if (!standing.table().isVisibleTo(viewer)) {
            throw new HttpError(503, "the table is being built; try again");
        }
        return standing;
    }

    public Reply page(Request request) {
        Standing standing = find(request);
        ServedTable table = standing.table();
        int limit = EventsApi.limit(request);
        TableQuery.Page page =
                HttpError.parsing(() -> table.query(name -> only(request, name)).page(sql, after(request), limit));
        ObjectNode body = Json.object();
        ArrayNode rows = body.putArray("rows");
        page.rows().forEach(cells -> rows.add(table.layout().shown(cells)));
        addUnits(body, table, page.rows());
        body.put(
                "nextCursor",
                page.next() == null
                        ? null
                        : Cursors.write(Json.object()
                                .put("order", order(request))
                                .set("after", Json.MAPPER.valueToTree(page.next()))));
        return Reply.live(body.setAll(standing.coverage()));
    }

    /** For each row, how to show the amounts whose token differs from row to row. A wallet's are all in the row's one asset. */
    private static void addUnits(ObjectNode body, ServedTable table, List<? extends JsonNode> rows) {
        Schema schema = table.watch().schema();
        List<Column> amounts =
                table.layout().columns().stream().filter(Column::byAsset).toList();
        if (amounts.isEmpty()) {
            return;
        }
        ArrayNode all = body.putArray("units");
        for (JsonNode cells : rows) {
            ObjectNode units = all.addObject();
            for (Column column : amounts) {
                Token token = Layout.token(schema, column, cells);
                if (!token.id().isEmpty() || schema.wallets() == null) {
                    (schema.wallets() == null ? units.putObject(column.name()) : units)
                            .put("decimals", token.decimals())
                            .put("symbol", token.label());
                }
            }
        }
    }

    /** To pass over one of two would silently answer another question. */
    private static @Nullable String only(Request request, String name) {
        if (request.all(name).stream().distinct().count() > 1) {
            throw HttpError.invalid(name + " takes one value");
        }
        return request.text(name);
    }

    private static String order(Request request) {
        return requireNonNullElse(request.text("order"), "");
    }

    private static @Nullable List<String> after(Request request) {
        String given = request.text("cursor");
        if (given == null) {
            return null;
        }
        JsonNode cursor = Cursors.read(given);
        List<String> place =
                cursor.path("after").valueStream().map(JsonNode::asText).toList();
        if (place.isEmpty()
                || place.toString().indexOf('\0') >= 0
                || !cursor.path("order").asText().equals(order(request))) {
            throw HttpError.invalid("invalid cursor: it must come from a page with the same order");
        }
        return place;
    }

    /** A file has no place for a warning, so one that would have it is refused, unless its old rows are all that there will be. */
    public Downloads.Download export(Request request) {
        ServedTable table = find(request).table();
        if (table.state().endsWith("building")) {
            throw new HttpError(503, "the table is being built; try again");
        }
        if (table.state().equals("stale")) {
            throw new HttpError(503, "the table's query fails, so its rows are out of date; /health says why");
        }
        TableQuery query = HttpError.parsing(() -> table.query(name -> only(request, name)));
        long limit = EventsApi.exportLimit(request);
        return new Downloads.Download(
                table.path().replace('/', '-'),
                new TableExport(sql, table.watch().schema(), query, Export.Format.CSV, limit));
    }
}
