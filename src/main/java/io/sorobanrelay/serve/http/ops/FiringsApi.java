package io.sorobanrelay.serve.http.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The firings that are kept, each with the events that caused it. */
public record FiringsApi(Supplier<Catalog> catalogs, Sql sql) {
    private static final long DEFAULT_LIMIT = 20;
    private static final int MAX_LIMIT = 200;

    /** A page ends with the firing whose events reach this, as {@link EventSlice#bytes}. */
    private static final int PAGE_BYTES = 2 << 20;

    public Reply page(Request request) {
        Catalog catalog = catalogs.get();
        List<Watch> wanted = named(catalog, request.text("contract"));
        Map<Long, Watch> watches = byId(wanted);
        int limit = (int)
                Math.min(MAX_LIMIT, requireNonNullElse(request.number("limit", 1, Integer.MAX_VALUE), DEFAULT_LIMIT));
        String alert = request.text("alert");
        Long cursor = request.number("cursor", 1, Long.MAX_VALUE);
        Where which = new Where()
                .oneOf(sql.dialect(), "watch", watches.keySet())
                .ifGiven("lower(alert) = lower(?)", alert)
                .ifGiven("id < ?", cursor);
        List<FiringTable.Kept> found = FiringTable.read(sql, which, limit + 1);
        // An alert that has left its file can still have firings, so a name is refused only when it has none.
        if (alert != null && cursor == null && found.isEmpty()) {
            requireKnown(alert, catalog, wanted);
        }
        ObjectNode body = Json.object();
        ArrayNode page = body.putArray("firings");
        for (long bytes = 0; page.size() < Math.min(limit, found.size()) && bytes < PAGE_BYTES; ) {
            FiringTable.Kept firing = found.get(page.size());
            List<StoredEvent> events = EventLog.at(sql, firing.watchId(), firing.causes());
            bytes += firing.details().length()
                    + events.stream().mapToLong(EventSlice::bytes).sum();
            page.add(json(firing, requireNonNull(watches.get(firing.watchId())), events));
        }
        return Reply.live(body.put(
                "nextCursor",
                page.size() < found.size()
                        ? Long.toString(found.get(page.size() - 1).id())
                        : null));
    }

    public Reply one(Request request) {
        if (!request.pathValue().matches("\\d{1,18}")) {
            throw HttpError.invalid("a firing's id is a number");
        }
        Map<Long, Watch> watches = byId(catalogs.get().watches());
        return FiringTable.read(sql, new Where().and("id = ?", Long.parseLong(request.pathValue())), 1).stream()
                .filter(firing -> watches.containsKey(firing.watchId()))
                .map(firing -> json(
                        firing,
                        requireNonNull(watches.get(firing.watchId())),
                        EventLog.at(sql, firing.watchId(), firing.causes())))
                .map(Reply::live)
                .findFirst()
                .orElseThrow(() -> new HttpError(
                        404,
                        "there is no such firing; each alert keeps its latest " + FiringTable.KEPT_FOR_AN_ALERT
                                + ", for as long as events are kept"));
    }

    private static void requireKnown(String alert, Catalog catalog, List<Watch> watches) {
        List<String> names = watches.stream()
                .flatMap(watch -> catalog.alerting(watch.key()).alerts().stream())
                .map(Alert::name)
                .distinct()
                .toList();
        if (names.stream().noneMatch(alert::equalsIgnoreCase)) {
            throw HttpError.invalid(
                    names.isEmpty() ? "there are no alerts" : "alert must be one of: " + String.join(", ", names));
        }
    }

    /** The one of this name, or without a name all. */
    private static List<Watch> named(Catalog catalog, @Nullable String name) {
        return name == null
                ? catalog.watches()
                : List.of(catalog.find(name)
                        .orElseThrow(() -> HttpError.invalid("contract must be one of: "
                                + catalog.watches().stream().map(Watch::source).collect(Collectors.joining(", ")))));
    }

    private Map<Long, Watch> byId(List<Watch> watches) {
        Map<String, Long> ids = WatchTable.ids(sql);
        return watches.stream()
                .filter(watch -> ids.containsKey(watch.key()))
                .collect(Collectors.toMap(watch -> requireNonNull(ids.get(watch.key())), watch -> watch));
    }

    private static ObjectNode json(FiringTable.Kept firing, Watch watch, List<StoredEvent> events) {
        ObjectNode json = Json.object()
                .put("id", firing.id())
                .put("contract", watch.schema().name())
                .put("alert", firing.alert())
                .put("at", Text.iso(firing.at()))
                .put("ledger", firing.ledger())
                .put("endedAt", Text.isoOrNull(firing.endedAt()))
                .put("silenced", firing.silenced())
                .setAll((ObjectNode) Json.parseOrMissing(firing.details().getBytes(UTF_8)));
        ArrayNode causes = json.putArray("events");
        events.forEach(event -> causes.addPOJO(EventJson.of(watch.schema(), event)));
        return json;
    }
}
