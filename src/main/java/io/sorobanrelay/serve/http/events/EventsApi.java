package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.export.EventExport;
import io.sorobanrelay.serve.export.Export;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Downloads;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.Scans;
import io.sorobanrelay.serve.http.UnsentReplies;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.camel.Body;
import org.apache.camel.Exchange;

/** The stored events of any contract. */
public record EventsApi(Access access, SharedReads reads, UnsentReplies unsent, Scans scans) {
    private static final long DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 1000;

    private static final int CROWDED_PAGE_BYTES = 128 << 10;

    /** Of stored events. {@code Admission} lets only a few pages be built at once. */
    private static final int PAGE_BYTES = 2 << 20;

    /** What a page may pass over in the lane for scans. A small event counts as about 1.5 KiB. */
    private static final long SCAN_BYTES = 50 * EventSearch.QUICK_BYTES;

    public Reply page(@Body Request request, Exchange exchange) throws InterruptedException {
        Viewer viewer = access.viewer(request);
        Catalog catalog = viewer.catalog();
        EventFilter filter = HttpError.parsing(() -> EventFilter.parse(request, viewer));
        Place after = EventCursor.read(request);
        int limit = limit(request);
        EventSearch search = new EventSearch(sql(request), filter, isAscending(request), false);
        int bytes = unsent.isCrowded() ? CROWDED_PAGE_BYTES : PAGE_BYTES;
        EventSearch.Page quick = search.page(after, limit, bytes);
        EventSearch.Page found = quick.gaveUp()
                ? scans.run(
                        exchange,
                        () -> search.page(
                                quick.next(), limit - quick.events().size(), bytes - quick.bytes(), SCAN_BYTES))
                : quick;
        ObjectNode page = Json.object();
        ArrayNode all = page.putArray("events");
        (quick.gaveUp() ? Stream.concat(quick.events().stream(), found.events().stream()) : found.events().stream())
                .forEach(one -> all.addPOJO(one.toJson(catalog)));
        page.put("nextCursor", found.next() == null ? null : EventCursor.write(found.next()));
        return Reply.live(
                search.unsearched() == 0 ? page : page.put("incomplete", true).put("warning", unsearched(search)));
    }

    private Sql sql(Request request) {
        return reads.since(request.arrivedNanos);
    }

    private static String unsearched(EventSearch search) {
        return "about " + Text.count(search.unsearched(), "stored event")
                + " cannot be searched by address or transaction yet, as they are still being indexed; ask again later";
    }

    private static boolean isAscending(Request request) {
        return "asc".equals(request.oneOf("order", "asc", "desc"));
    }

    /** A file has no place to say that it is incomplete. */
    public Downloads.Download export(Request request) {
        Viewer viewer = access.viewer(request);
        EventFilter filter = HttpError.parsing(() -> EventFilter.parse(request, viewer));
        long limit = exportLimit(request);
        EventSearch search = new EventSearch(sql(request), filter, isAscending(request), false);
        if (search.unsearched() > 0) {
            throw new HttpError(503, unsearched(search));
        }
        return new Downloads.Download(
                "events", new EventExport(search, filter, viewer.catalog(), Export.Format.CSV, limit, 0));
    }

    public Reply names(Request request) {
        Sql sql = sql(request);
        Set<String> names = new TreeSet<>();
        EventScope.of(access.viewer(request))
                .bind(sql)
                .watchIds()
                .forEach(id -> names.addAll(EventLog.names(sql, id, MAX_LIMIT + 1)));
        ObjectNode body = Json.object();
        names.stream().limit(MAX_LIMIT).forEach(body.putArray("names")::add);
        return Reply.live(body.put("more", names.size() > MAX_LIMIT));
    }

    static int limit(Request request) {
        return (int)
                Math.min(MAX_LIMIT, requireNonNullElse(request.number("limit", 1, Integer.MAX_VALUE), DEFAULT_LIMIT));
    }

    static long exportLimit(Request request) {
        return requireNonNullElse(request.number("limit", 1, Long.MAX_VALUE), Long.MAX_VALUE);
    }
}
