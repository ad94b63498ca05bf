package io.sorobanrelay.plugin.tricklepay.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.http.HttpError;
import io.sorobanrelay.http.RouteConsumer;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.processor.DelegateProcessor;

/**
 * Keeps the totals of filters that take a scan of the table, for exactly as long as they stay true. As a policy it lets
 * one such scan run at a time, so that scans starve no other read and callers who wait share the result.
 */
public final class TotalsCache implements Policy {
    private static final int MAX_FILTERS = 256;

    /** Each holds a thread, of those that {@code Admission} leaves over. */
    private static final int MAX_WAITING = 20;

    /** A caller hears within about a second, unless its own scan takes longer than that. */
    private static final Duration PATIENCE = Duration.ofMillis(750);

    private final Cache<StreamFilter, StreamTotals> known = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_FILTERS)
            .build();
    private final Semaphore scanning = new Semaphore(1, true);
    private volatile long lastScanNanos;
    private final StreamTable table;
    private final Clock clock;

    public TotalsCache(StreamTable table, Clock clock) {
        this.table = table;
        this.clock = clock;
    }

    public Query readVersion() {
        return Query.of("select mirror_version from control");
    }

    public void noteVersion(@Body List<Map<String, Object>> control, @ExchangeProperty("query") StreamQuery query) {
        query.version = new Row(control.get(0)).number("mirror_version");
    }

    /** Gives the query its totals if they are known. */
    public boolean lacks(@ExchangeProperty("query") StreamQuery query) {
        StreamTotals totals = known.getIfPresent(query.filter);
        if (totals == null
                || !totals.answer(query.version, query.now, clock.instant().getEpochSecond())) {
            return true;
        }
        query.take(totals);
        return false;
    }

    public Query count(@ExchangeProperty("query") StreamQuery query) {
        if (query.tooLateToScan) {
            throw busy();
        }
        query.scanBegan = System.nanoTime();
        query.now = clock.instant().getEpochSecond();
        return query.filter.totals(table, query.now);
    }

    public void keep(@Body List<Map<String, Object>> rows, @ExchangeProperty("query") StreamQuery query) {
        StreamTotals totals = new StreamTotals(Row.all(rows), query.version, query.now);
        query.take(totals);
        if (query.filter.isBroad()) {
            known.put(query.filter, totals);
            lastScanNanos = System.nanoTime() - query.scanBegan;
        }
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        return new DelegateProcessor(steps) {
            @Override
            public void process(Exchange exchange) throws Exception {
                StreamQuery query = exchange.getProperty("query", StreamQuery.class);
                boolean broad = query.filter.isBroad();
                if (broad && !awaitScan(exchange, query)) {
                    throw busy();
                }
                try {
                    steps.process(exchange);
                } finally {
                    scanning.release(broad ? 1 : 0);
                }
            }
        };
    }

    private boolean awaitScan(Exchange exchange, StreamQuery query) throws InterruptedException {
        if (scanning.getQueueLength() >= MAX_WAITING) {
            return false;
        }
        RouteConsumer.giveUpTurn(exchange);
        long start = System.nanoTime();
        if (scanning.tryAcquire(0, TimeUnit.SECONDS)) {
            return true;
        }
        boolean turn = scanning.tryAcquire(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        query.tooLateToScan = System.nanoTime() - start + 2 * lastScanNanos > PATIENCE.toNanos();
        return turn;
    }

    private static HttpError busy() {
        return new HttpError(503, "too many totals are being counted; try again");
    }

    @Override
    public void beforeWrap(Route route, NamedNode definition) {}
}
