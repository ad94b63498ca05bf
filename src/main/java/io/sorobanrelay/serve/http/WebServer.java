package io.sorobanrelay.serve.http;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.impl.VertxBuilder;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.component.platform.http.spi.PlatformHttpConsumer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpEngine;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpRouter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server under the {@code platform-http:} routes. Camel's own only logs a busy port and runs on without HTTP. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

    private final Vertx vertx;
    private final Router router;
    private final HttpServer server;
    private final HttpSettings.Binding binding;

    private final RequestFilter filter;
    private final Ops ops;
    private Runnable endFeeds = () -> {};

    public WebServer(Config config, HttpSettings.Binding binding, Ops ops) {
        this.filter = new RequestFilter(config, binding, ops);
        this.binding = binding;
        this.ops = ops;
        // Vert.x would otherwise make a cache folder, which a crash leaves behind.
        VertxOptions options = new VertxOptions()
                .setEventLoopPoolSize(1)

                // An export takes as long as its reader does.
                .setMaxWorkerExecuteTime(Long.MAX_VALUE)
                // A paused process looks like a blocked loop, which is worth a line but no stack trace.
                .setWarningExceptionTime(Long.MAX_VALUE)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
        // Its own pool takes its threads in turn, so each request would meet a cold one. This takes the thread that ran
        // last, and lets
        // idle ones end. Admission bounds their number.
        vertx = new VertxBuilder(options)
                .executorServiceFactory((threads, concurrency, most) -> Executors.newCachedThreadPool(threads))
                .init()
                .vertx();
        router = Router.router(vertx);
        Connections connections = new Connections();
        vertx.setPeriodic(1000, timer -> connections.cutOverdue());
        router.route().handler(connections::admit).handler(filter);
        router.errorHandler(404, filter::notFound).errorHandler(405, filter::notFound);
        router.errorHandler(
                400,
                context ->
                        RequestFilter.refuseAndClose(context.request(), HttpError.invalid("the request is malformed")));
        server = vertx.createHttpServer(new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(RequestFilter.MAX_REQUEST_LINE));
        server.connectionHandler(connections::opened).invalidRequestHandler(WebServer::refuseUnreadable);
    }

    private static void refuseUnreadable(HttpServerRequest request) {
        Throwable cause = request.decoderResult().cause();
        String what = cause instanceof TooLongHttpLineException ? "query string too long" : "the request is malformed";
        boolean headers = cause instanceof TooLongHttpHeaderException;
        RequestFilter.refuseAndClose(
                request, headers ? new HttpError(431, "the headers are over 8 KiB") : HttpError.invalid(what));
    }

    /** Takes no new requests, and waits for those under way. */
    public void drain(Duration limit) {
        Wakeup.awaitUntil(
                () -> {
                    endFeeds.run();
                    return filter.drain();
                },
                limit);
    }

    /** A feed keeps its connections, which an exchange cannot. */
    public void serveFeeds(Map<String, Handler<RoutingContext>> byPath, Runnable endAll) {
        byPath.forEach(
                (path, accept) -> router.get(path).handler(filter::limitRate).handler(accept));
        endFeeds = endAll;
    }

    /** Gives a path its own series in the metrics, although a route with a variable answers it. */
    public void countApart(String path) {
        filter.countedApart.add(path);
    }

    /** Whether any route is under the same first segment. */
    public boolean serves(String path) {
        String first = path.replaceFirst("(.[^/]*).*", "$1/");
        return router.getRoutes().stream().anyMatch(route -> (route.getPath() + "/").startsWith(first));
    }

    public void attachTo(CamelContext camel, int apiConnections, Access access) {
        WriteGate writes = new WriteGate(access, ops.clock());
        Admission admission = new Admission(apiConnections, ops.clock());
        vertx.setPeriodic(100, timer -> admission.refuseOverdue());
        String name = VertxPlatformHttpRouter.PLATFORM_HTTP_ROUTER_NAME_ZERO;
        camel.getRegistry().bind(name, new VertxPlatformHttpRouter(null, vertx, router, name));
        StrictHttpComponent component = new StrictHttpComponent();
        VertxPlatformHttpEngine engine = new VertxPlatformHttpEngine() {
            @Override
            public int getServerPort() {
                return 0; // There is no server of Camel's to ask.
            }

            @Override
            public PlatformHttpConsumer createConsumer(PlatformHttpEndpoint endpoint, Processor route) {
                Traffic kind = requireNonNull(component.traffic.get(endpoint));
                Handler<RoutingContext> admit = request -> admission.admit(kind, request);
                return new RouteConsumer(
                        endpoint,
                        route,
                        kind == Traffic.WRITE
                                ? List.of(filter::limitRate, writes::admit, admit)
                                : kind.isRateLimited() ? List.of(filter::limitRate, admit) : List.of(admit));
            }
        };
        engine.setCamelContext(camel);
        component.setEngine(engine);
        camel.addComponent("platform-http", component);
    }

    /** Call it once the routes have started, so that no request meets half of them. */
    public void listen() {
        try {
            String address = InetAddress.getAllByName(binding.host())[0].getHostAddress();
            server.requestHandler(router)
                    .listen(binding.port(), address)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (UnknownHostException | CompletionException e) {
            throw new OperatorError("cannot listen on " + binding.host() + ":" + binding.port() + ": "
                    + Causes.describe(e) + ". Choose another with PORT and HOST, or HEALTH_PORT and HEALTH_HOST.");
        }
        LOG.info("listening on {}", url());
    }

    public String url() {
        return "http://" + (binding.host().contains(":") ? "[" + binding.host() + "]" : binding.host()) + ":"
                + server.actualPort();
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
