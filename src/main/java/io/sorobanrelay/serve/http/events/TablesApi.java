package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.export.Export;
import io.sorobanrelay.serve.export.TableExport;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Downloads;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.Scans;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.read.TableQuery;
import io.sorobanrelay.table.view.ServedTable;
import io.sorobanrelay.table.view.Unchanged;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The tables that definitions declare. */
public final class TablesApi {
    private static final String CSV = ".csv";

    /** A filter that scans reads at most so many pages of its table in one request. */
    private static final int SCANNED_PAGES = 100;

    private final Access access;
    private final Sql sql;
    private final Clock clock;
    private final Scans scans;
    private final SharedReads reads;
    private final Unchanged<List<Object>, Standing> standings = new Unchanged<>();

    /** @param coverage how far its sums can be trusted */
    private record Standing(ServedTable table, ObjectNode coverage) {}

    public TablesApi(Access access, Sql sql, Scans scans, Clock clock) {
        this.scans = scans;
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
        ServedTable.Named named = named(viewer, request.segment(1), name);
        Standing standing = standings.get(
                reads.since(request.arrivedNanos), List.of(named.watch().key(), named.table()), () -> {
                    Map<String, WatchProgress> progress = progress();
                    ServedTable table = named.served(sql);
                    return new Standing(table, table.coverage(Json.object(), progress, sql, clock.instant()));
                });
        visible(standing.table(), viewer);
        return standing;
    }

    static ServedTable.Named named(Viewer viewer, String contract, String table) {
        try {
            return ServedTable.named(viewer.catalog(), contract, table);
        } catch (IllegalArgumentException e) {
            throw new HttpError(404, String.valueOf(e.getMessage()));
        }
    }

    static ServedTable visible(ServedTable table, Viewer viewer) {
        if (!table.isVisibleTo(viewer)) {
            throw new HttpError(503, "the table is being built; try again");
        }
        return table;
    }

    public Reply page(@Body Request request, Exchange exchange) throws InterruptedException {
        Standing standing = find(request);
        ServedTable table = standing.table();
        int limit = EventsApi.limit(request);
        TableQuery query = HttpError.parsing(() -> table.query(request));
        TableQuery.Page first = HttpError.parsing(() -> query.page(sql, after(request), limit));
        TableQuery.Page page = isShort(first, limit) ? scans.run(exchange, () -> fill(query, first, limit)) : first;
        ObjectNode body = Json.object();
        ArrayNode rows = body.putArray("rows");
        page.rows().forEach(cells -> rows.add(table.layout().shown(cells)));
        if (table.hasUnitsByRow()) {
            page.rows().stream().map(table::units).forEach(body.putArray("units")::add);
        }
        body.put(
                "nextCursor",
                page.next() == null
                        ? null
                        : Cursors.write(Json.object()
                                .put("order", order(request))
                                .set("after", Json.MAPPER.valueToTree(page.next()))));
        return Reply.live(body.setAll(standing.coverage()));
    }

    private static boolean isShort(TableQuery.Page page, int limit) {
        return page.rows().size() < limit && page.next() != null;
    }

    private TableQuery.Page fill(TableQuery query, TableQuery.Page first, int limit) {
        TableQuery.Page page = first;
        for (int pages = 0; pages < SCANNED_PAGES && isShort(page, limit); pages++) {
            TableQuery.Page more =
                    query.page(sql, page.next(), limit - page.rows().size());
            page = new TableQuery.Page(
                    Stream.concat(page.rows().stream(), more.rows().stream()).toList(), more.next());
        }
        return page;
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
        TableQuery query = HttpError.parsing(() -> table.query(request));
        long limit = EventsApi.exportLimit(request);
        return new Downloads.Download(
                table.path().replace('/', '-'),
                new TableExport(sql, table.watch().schema(), query, Export.Format.CSV, limit));
    }
}
