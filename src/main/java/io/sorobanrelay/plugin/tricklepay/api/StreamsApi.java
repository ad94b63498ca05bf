package io.sorobanrelay.plugin.tricklepay.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamStatus;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.events.Cursors;
import java.math.BigInteger;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** The stream routes' steps. What vests with time is worked out for each request, and no cache may keep it. */
public record StreamsApi(StreamTable table, Clock clock) {
    public StreamQuery parse(Request request) {
        return StreamQuery.parse(request, now());
    }

    public boolean needsTotals(@ExchangeProperty("query") StreamQuery query) {
        return query.needsTotals();
    }

    /** One more row than asked for tells whether there is a next page. */
    public Query list(@ExchangeProperty("query") StreamQuery query) {
        BigInteger lowest = null;
        BigInteger below = query.cursor;
        if (query.totals != null) {
            List<StreamTotals.Group> groups =
                    groups(query).filter(group -> group.count() > 0).toList();
            lowest = groups.stream()
                    .map(StreamTotals.Group::lowest)
                    .reduce(BigInteger::min)
                    .orElse(BigInteger.ZERO);
            BigInteger past = groups.stream()
                    .map(group -> group.highest().add(BigInteger.ONE))
                    .reduce(BigInteger.ZERO, BigInteger::max);
            below = below == null ? past : below.min(past);
        }
        return query.filter.list(
                table, query.statuses, query.now, new StreamFilter.Slice(lowest, below, query.offset, query.limit + 1));
    }

    public Reply page(@Body List<Map<String, Object>> found, @ExchangeProperty("query") StreamQuery query) {
        List<StreamTable.Listed> listed = StreamTable.streams(new Row(found.get(0)));
        List<StreamTable.Listed> streams = listed.subList(0, Math.min(listed.size(), query.limit));
        ObjectNode page =
                Json.object().putRawValue("streams", Json.raw(StreamJson.list(streams, BigInteger.valueOf(query.now))));
        if (query.includeTotal) {
            page.put("total", groups(query).mapToLong(StreamTotals.Group::count).sum());
        }
        if (listed.size() > query.limit && query.limit > 0) {
            page.put(
                    "nextCursor",
                    Cursors.write(Json.object()
                            .put("streamId", streams.get(query.limit - 1).id().toString())));
        }
        return Reply.live(page.put("limit", query.limit).put("offset", query.offset));
    }

    public boolean asksForSummary(Request request) {
        return request.pathValue().equals("summary");
    }

    public StreamQuery everything() {
        return new StreamQuery(StreamFilter.ALL, now());
    }

    public Reply summary(@ExchangeProperty("query") StreamQuery query) {
        ObjectNode summary = Json.object();
        for (StreamStatus status : StreamStatus.values()) {
            StreamTotals.Group group = requireNonNull(query.totals).of(status);
            summary.putObject(status.label())
                    .put("count", group.count())
                    .put("totalAmount", group.total().toString())
                    .put("withdrawn", group.withdrawn().toString());
        }
        return Reply.live(summary);
    }

    public Query find(Request request) {
        return table.select(List.of(StreamQuery.streamId(request.pathValue())));
    }

    public void requireFound(List<Map<String, Object>> found) {
        if (found.isEmpty()) {
            throw new HttpError(404, "stream not found");
        }
    }

    public Reply one(@Body List<Map<String, Object>> found, @ExchangeProperty("request") Request request) {
        BigInteger at = StreamQuery.at(request, now());
        requireFound(found);
        return Reply.live(StreamJson.one(StreamTable.row(new Row(found.get(0))), at));
    }

    private static Stream<StreamTotals.Group> groups(StreamQuery query) {
        return query.statuses.stream().map(requireNonNull(query.totals)::of);
    }

    private long now() {
        return clock.instant().getEpochSecond();
    }
}
