package io.sorobanrelay.serve.http;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.AddressRange;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.Redactor;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** What every request passes before any route: its id, CORS, the size limits, and its metrics and log line. */
public final class RequestFilter implements Handler<RoutingContext> {
    static final int MAX_REQUEST_LINE = 16 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(RequestFilter.class);
    private static final String REQUEST_ID = "x-request-id";
    private static final String ARRIVED = "arrived";
    private static final Pattern ACCEPTED_ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    private static final Pattern PROBES = Pattern.compile(
            "/(health|healthz|health/live|livez|ready|metrics|status|contracts|alerts|destinations|tables|events/activity)");

    final Set<String> countedApart = ConcurrentHashMap.newKeySet();

    private final Ops ops;
    private final boolean isPublic;
    private final List<String> origins;
    private final boolean anyOrigin;
    private final int bodyLimit;
    private final int queryLimit;
    private final List<AddressRange> proxies;
    private final RateLimit rateLimit;
    private final AtomicInteger inFlight = new AtomicInteger();
    private volatile boolean draining;

    RequestFilter(Config config, HttpSettings.Binding binding, Ops ops) {
        this.ops = ops;
        this.isPublic = config.has(Trait.PUBLIC_API);
        this.origins = config.list(HttpSettings.CORS_ORIGIN);
        // A private probe must not be readable by every page that its operator visits.
        this.anyOrigin = isPublic || !Urls.isLoopback(binding.host());
        this.bodyLimit = config.get(HttpSettings.BODY_LIMIT);
        this.queryLimit = config.get(HttpSettings.QUERY_LIMIT);
        this.proxies = config.list(HttpSettings.TRUSTED_PROXIES);
        this.rateLimit = new RateLimit(config, ops.clock());
    }

    @Override
    public void handle(RoutingContext context) {
        HttpServerRequest request = context.request();
        long start = System.nanoTime();
        context.put(ARRIVED, start);
        inFlight.incrementAndGet();
        context.addEndHandler(ended -> {
            inFlight.decrementAndGet();
            record(context, (double) (System.nanoTime() - start) / 1e6);
        });
        requestId(request);
        request.response().putHeader("X-Content-Type-Options", "nosniff");
        allowOrigin(request);
        HttpError refusal = refusal(request);
        if (refusal != null) {
            refuseAndClose(request, refusal);
        } else if (request.method().equals(HttpMethod.OPTIONS)) {
            request.response()
                    .setStatusCode(204)
                    .putHeader("Access-Control-Allow-Methods", "GET,HEAD,POST")
                    .putHeader(
                            "Access-Control-Allow-Headers",
                            "Authorization, Cache-Control, Content-Type, If-None-Match, Last-Event-ID, Pragma, X-Request-Id")
                    .end(done -> {});
        } else {
            context.next();
        }
    }

    public static long arrivedNanos(RoutingContext request) {
        return request.get(ARRIVED);
    }

    /** The caller's id if it is fit to log, and otherwise a new one. */
    public static String requestId(HttpServerRequest request) {
        String id = request.response().headers().get(REQUEST_ID);
        if (id == null) {
            String given = request.getHeader(REQUEST_ID);
            id = given != null && ACCEPTED_ID.matcher(given).matches() ? given : newId();
            request.response().putHeader(REQUEST_ID, id);
        }
        return id;
    }

    /** A random UUID. It is no secret, and the secure generator would cost as much as a small reply. */
    private static String newId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
    }

    private void allowOrigin(HttpServerRequest request) {
        String origin = request.getHeader("Origin");
        if (origins.size() == 1) {
            request.response().putHeader("Access-Control-Allow-Origin", origins.get(0));
        } else if (anyOrigin || !origins.isEmpty()) {
            request.response().putHeader("Vary", "Origin");
            if (origin != null && (origins.isEmpty() || origins.contains(origin))) {
                request.response().putHeader("Access-Control-Allow-Origin", origin);
            }
        }
    }

    private @Nullable HttpError refusal(HttpServerRequest request) {
        String length = request.getHeader("Content-Length");
        if (draining) {
            return new HttpError(503, "the service is stopping");
        }
        if (length != null && (!length.matches("\\d{1,18}") || Long.parseLong(length) > bodyLimit)) {
            return new HttpError(413, "request body is too large");
        }
        if (request.getHeader("Transfer-Encoding") != null) {
            return new HttpError(413, "a request body must state its length");
        }
        if (queryLimit > 0 && request.query() != null && request.query().length() > queryLimit) {
            return HttpError.invalid("query string too long");
        }
        try {
            Request.parameters(request.uri());
            return null;
        } catch (IllegalArgumentException e) {
            return HttpError.invalid("the query string has a broken percent escape");
        }
    }

    void limitRate(RoutingContext context) {
        Optional<Duration> wait = rateLimit.count(client(context.request()));
        if (wait.isEmpty()) {
            context.next();
        } else {
            HttpError error = new HttpError(429, "too many requests from this address");
            send(context.response(), error.toReply(requestId(context.request())).retryAfter(wait.get()));
        }
    }

    void notFound(RoutingContext context) {
        HttpServerRequest request = context.request();
        send(
                request.response(),
                isPublic
                        ? new HttpError(404, "Route " + request.method() + " " + request.uri() + " not found")
                                .toReply(requestId(request))
                        : Reply.json(404, Json.object().put("ok", false).put("error", "not_found")));
    }

    /** Closing is what stops a caller from sending the rest of a body that nobody will read. */
    static void refuseAndClose(HttpServerRequest request, HttpError refusal) {
        send(request.response(), refusal.toReply(requestId(request)).with("Connection", "close"));
        // A moment later, since closing on unread bytes resets the connection and can lose the answer.
        Vertx.currentContext()
                .owner()
                .setTimer(500, timer -> request.connection().close());
    }

    public static void send(HttpServerResponse response, Reply reply) {
        reply.headers().forEach(response::putHeader);
        response.setStatusCode(reply.status()).end(reply.body().toString(), done -> {});
    }

    private void record(RoutingContext context, double millis) {
        HttpServerRequest request = context.request();
        String route =
                context.currentRoute() == null ? null : context.currentRoute().getPath();
        if (route != null && countedApart.contains(request.path())) {
            route = request.path();
        }
        String method = request.method().name();
        int status = request.response().getStatusCode();
        String known = METHODS.contains(method) ? method : "OTHER";
        ops.meters().request(known, requireNonNullElse(route, "unknown"), status, millis);
        boolean probe = route != null && PROBES.matcher(route).matches();
        if (probe ? LOG.isDebugEnabled() : LOG.isInfoEnabled()) {
            LOG.atLevel(probe ? Level.DEBUG : Level.INFO)
                    .addKeyValue("reqId", requestId(request))
                    .addKeyValue("remoteAddress", client(request))
                    .addKeyValue("statusCode", status)
                    .addKeyValue("responseTime", Math.round(millis))
                    .log("{} {} {}", method, Redactor.withoutSecretKeys(request.uri()), status);
        }
    }

    /** The nearest hop that is not a trusted proxy. */
    private String client(HttpServerRequest request) {
        String client = request.remoteAddress().hostAddress();
        String[] hops = proxies.isEmpty()
                ? new String[0]
                : String.join(",", request.headers().getAll("X-Forwarded-For")).split(",", -1);
        for (int i = hops.length - 1; i >= 0 && !hops[i].isBlank() && isProxy(client); i--) {
            client = hops[i].strip();
        }
        return client;
    }

    private boolean isProxy(String address) {
        return proxies.stream().anyMatch(range -> range.contains(address));
    }

    /** Refuses new requests from now on, and says whether the others have all been answered. */
    boolean drain() {
        draining = true;
        return inFlight.get() == 0;
    }
}
