package io.sorobanrelay.platform.ops;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The registry behind /metrics, and the meters that have labels. The {@code tricklepay_} names are that backend's. */
public final class Meters {
    private static final double[] REQUEST_MILLIS = {5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000};
    private static final double[] DELIVERY_SECONDS = {1, 2.5, 5, 10, 30, 60, 300, 3600};

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<List<Object>, RequestMeters> requests = new ConcurrentHashMap<>();
    private final Map<Metric, Counter> totals = new EnumMap<>(Metric.class);
    private final DistributionSummary delivery;

    private record RequestMeters(Counter count, DistributionSummary millis) {}

    Meters() {
        // The micrometer: steps add this tag, which would split their series from the ones registered here.
        registry.config().meterFilter(MeterFilter.ignoreTags("camelContext"));
        delivery = DistributionSummary.builder("relay_delivery_seconds")
                .description("Time from a ledger's close to the delivery of its event")
                .serviceLevelObjectives(DELIVERY_SECONDS)
                .register(registry);
        for (Metric metric : Metric.values()) {
            totals.put(metric, counter("relay_" + metric.name().toLowerCase(Locale.ROOT), metric.description()));
        }
        // A series that starts at zero lets an alert see its first increase.
        // The routes count these three.
        counter("tricklepay_indexer_pages_fetched", "Event pages fetched from the RPC");
        counter("tricklepay_indexer_poll_errors", "Polls that failed");
        counter("tricklepay_indexer_poll_success", "Polls that succeeded");
        rpcErrors("getEvents");
    }

    /** The one way to make a counter, so that none lacks its help text. */
    public Counter counter(String name, String help, String... tags) {
        return Counter.builder(name).description(help).tags(tags).register(registry);
    }

    public MeterRegistry registry() {
        return registry;
    }

    public String scrape() {
        return registry.scrape();
    }

    void add(Metric metric, long amount) {
        requireNonNull(totals.get(metric)).increment((double) amount);
    }

    public long total(Metric metric) {
        return (long) requireNonNull(totals.get(metric)).count();
    }

    public void rpcFailed(String method) {
        rpcErrors(method).forEach(Counter::increment);
    }

    private List<Counter> rpcErrors(String method) {
        String help = "RPC calls that failed";
        String operation = method.equals("getEvents") ? "getContractEvents" : method;
        return List.of(
                counter("relay_rpc_errors", help, "method", method),
                counter("tricklepay_rpc_errors", help, "operation", operation));
    }

    public Counter alertFirings(String contract, String alert) {
        return counter(
                "relay_alerts_fired", "Times that a named alert has fired", "contract", contract, "alert", alert);
    }

    public void delivered(Duration sinceClose) {
        delivery.record((double) Math.max(0, sinceClose.toMillis()) / 1000);
    }

    /** @param method like the route, one of a fixed few, so that callers cannot add series */
    public void request(String method, String route, int status, double millis) {
        RequestMeters meters = requests.computeIfAbsent(List.of(method, route, status), key -> {
            String[] tags = {"method", method, "route", route, "status", Integer.toString(status)};
            return new RequestMeters(
                    counter("tricklepay_http_requests", "HTTP requests answered", tags),
                    DistributionSummary.builder("tricklepay_http_request_duration_ms")
                            .description("Time to answer an HTTP request, in milliseconds")
                            .tags(tags)
                            .serviceLevelObjectives(REQUEST_MILLIS)
                            .register(registry));
        });
        meters.count().increment();
        meters.millis().record(millis);
    }

    public Gauge gauge(String name, String description, Supplier<Number> value, String... tags) {
        return Gauge.builder(name, value).description(description).tags(tags).register(registry);
    }
}
