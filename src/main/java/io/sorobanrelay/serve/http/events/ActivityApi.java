package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** How many events there were over the latest ledgers, in sixty buckets. A count is kept for a few seconds. */
public final class ActivityApi {
    private static final int BUCKETS = 60;
    private static final Duration KEPT = Duration.ofSeconds(4);

    private final Cache<Asked, Reply> counted;
    private final Access access;

    /** @param visible the keys of the watches whose events count; null for all */
    public record Asked(int width, @Nullable Set<String> visible) {}

    public ActivityApi(Access access, ServiceClock clock) {
        this.access = access;
        counted = Caffeine.newBuilder()
                .ticker(() -> clock.moment().nanos())
                .expireAfterWrite(KEPT)
                .build();
    }

    /** The reply if it is still kept, and otherwise the query for it. */
    public Object recall(Request request, Exchange exchange) {
        Asked asked =
                new Asked(width(request), EventScope.of(access.viewer(request)).visible());
        exchange.setProperty("asked", asked);
        return requireNonNullElseGet(counted.getIfPresent(asked), () -> count(asked));
    }

    public boolean isQuery(Object body) {
        return body instanceof Query;
    }

    /** Buckets begin at multiples of their width, so that the bars keep their heights as the tip moves. */
    private static Query count(Asked asked) {
        String tip = "select coalesce(max(chain_ledger), 0) / " + asked.width()
                + " as tip from watches where retired_at is null";
        Where recent = EventLog.ofAll().and("ledger >= ((" + tip + ") - ?) * ?", BUCKETS - 1, asked.width());
        Set<String> visible = asked.visible();
        if (visible != null) {
            recent.and(new Where()
                    .in("watch_key", visible.isEmpty() ? Set.of("") : visible)
                    .query("watch + 0 in (select id from watches", ")"));
        }
        return recent.query(
                        "select ledger / " + asked.width()
                                + " as bucket, count(*) as n from (select distinct ledger, place from events",
                        ") e group by 1")
                .within("select tip, bucket, coalesce(n, 0) as n from (" + tip + ") t left join (", ") counts on true");
    }

    public Reply keep(@Body List<Map<String, Object>> found, @ExchangeProperty("asked") Asked asked) {
        List<Row> rows = Row.all(found);
        long first = rows.get(0).number("tip") - BUCKETS + 1;
        Map<Long, Long> counts = rows.stream()
                .filter(row -> row.number("n") > 0)
                .collect(Collectors.toMap(row -> row.number("bucket"), row -> row.number("n")));
        ObjectNode body = Json.object().put("fromLedger", first * asked.width()).put("bucketLedgers", asked.width());
        LongStream.range(first, first + BUCKETS)
                .map(bucket -> counts.getOrDefault(bucket, 0L))
                .forEach(body.putArray("counts")::add);
        counted.put(asked, Reply.live(body));
        return Reply.live(body);
    }

    private static int width(Request request) {
        return Integer.parseInt(requireNonNullElse(request.oneOf("ledgers", "120", "720", "17280"), "720")) / BUCKETS;
    }
}
