package io.sorobanrelay.plugin.tricklepay.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorTable;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.serve.http.RouteConsumer;
import io.sorobanrelay.serve.http.Scans;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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

    /** For a total under a filter that the caller chose: it hears within a second, unless its own scan takes longer than that. */
    private static final Scans.Patience BRIEFLY = new Scans.Patience(Duration.ofMillis(750), 16);

    /** For the summary and a page by status, which must not fail because others ask for totals, and so have places kept for them. */
    private static final Scans.Patience PATIENTLY = new Scans.Patience(Duration.ofSeconds(10), 20);

    private final Cache<StreamFilter, StreamTotals> known = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_FILTERS)
            .build();
    private final Scans scans;
    private final StreamTable table;
    private final Clock clock;

    public TotalsCache(StreamTable table, ServiceClock clock) {
        this.scans = new Scans(clock, "too many totals are being counted; try again");
        this.table = table;
        this.clock = clock;
    }

    public Query readVersion() {
        return new MirrorTable(table.contractId()).version();
    }

    public void noteVersion(@Body List<Map<String, Object>> rows, @ExchangeProperty("query") StreamQuery query) {
        query.version = new Row(rows.get(0)).number("version");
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
        if (query.filter.isBroad()) {
            scans.beginScan();
        }
        query.now = clock.instant().getEpochSecond();
        return query.filter.totals(table, query.now);
    }

    public void keep(@Body List<Map<String, Object>> rows, @ExchangeProperty("query") StreamQuery query) {
        StreamTotals totals = new StreamTotals(Row.all(rows), query.version, query.now);
        query.take(totals);
        if (query.filter.isBroad()) {
            known.put(query.filter, totals);
        }
    }

    @Override
    public Processor wrap(Route route, Processor steps) {
        return new DelegateProcessor(steps) {
            @Override
            public void process(Exchange exchange) throws Exception {
                StreamQuery query = exchange.getProperty("query", StreamQuery.class);
                if (!query.filter.isBroad()) {
                    steps.process(exchange);
                    return;
                }
                RouteConsumer.giveUpTurn(exchange);
                scans.enter(query.includeTotal && !query.filter.equals(StreamFilter.ALL) ? BRIEFLY : PATIENTLY);
                try {
                    steps.process(exchange);
                } finally {
                    scans.leave();
                }
            }
        };
    }

    @Override
    public void beforeWrap(Route route, NamedNode definition) {}
}
