package io.sorobanrelay.http.events;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.http.Reply;
import io.sorobanrelay.http.Request;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** How many events there were over the latest ledgers, in sixty buckets. A count is kept for a few seconds. */
public final class ActivityApi {
    private static final int BUCKETS = 60;
    private static final Duration KEPT = Duration.ofSeconds(4);

    private final Cache<Integer, Reply> counted;

    public ActivityApi(ServiceClock clock) {
        counted = Caffeine.newBuilder()
                .ticker(() -> clock.moment().nanos())
                .expireAfterWrite(KEPT)
                .build();
    }

    /** The reply if it is still kept, and otherwise the query for it. */
    public Object recall(Request request) {
        return requireNonNullElseGet(counted.getIfPresent(width(request)), () -> count(request));
    }

    public boolean isQuery(Object body) {
        return body instanceof Query;
    }

    /** Buckets begin at multiples of their width, so that the bars keep their heights as the tip moves. */
    private static Query count(Request request) {
        return Query.of("""
select t.bucket as tip, e.ledger / # as bucket, count(e.ledger) as n
from (select coalesce(max(chain_ledger), 0) / # as bucket from contracts) t
left join events e on e.ledger >= (t.bucket - ?) * # group by 1, 2""".replace("#", Integer.toString(width(request))), BUCKETS - 1);
    }

    public Reply keep(@Body List<Map<String, Object>> found, @ExchangeProperty("request") Request request) {
        List<Row> rows = Row.all(found);
        long first = rows.get(0).number("tip") - BUCKETS + 1;
        Map<Long, Long> counts = rows.stream()
                .filter(row -> row.number("n") > 0)
                .collect(Collectors.toMap(row -> row.number("bucket"), row -> row.number("n")));
        ObjectNode body =
                Json.object().put("fromLedger", first * width(request)).put("bucketLedgers", width(request));
        LongStream.range(first, first + BUCKETS)
                .map(bucket -> counts.getOrDefault(bucket, 0L))
                .forEach(body.putArray("counts")::add);
        counted.put(width(request), Reply.live(body));
        return Reply.live(body);
    }

    private static int width(Request request) {
        return Integer.parseInt(requireNonNullElse(request.oneOf("ledgers", "120", "720", "17280"), "720")) / BUCKETS;
    }
}
