package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.serve.export.Export;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends exports at their readers' pace. Each holds a thread and one page, and no connection to the database while it waits. */
public final class Downloads {
    private static final Logger LOG = LoggerFactory.getLogger(Downloads.class);
    private static final int AT_ONCE = 4;
    private static final int WRITE_BYTES = 64 << 10;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Semaphore places = new Semaphore(AT_ONCE);
    private final Ops ops;

    /** @param name of the file: letters, digits, dots, - and _ */
    public record Download(String name, Export export) {}

    public Downloads(Ops ops) {
        this.ops = ops;
    }

    /** A failure before the first byte is an ordinary error. After it the connection is cut, so that a part cannot pass for the whole. */
    public void send(@Body Download download, @ExchangeProperty("request") Request request, Exchange exchange) {
        if (!places.tryAcquire()) {
            throw new HttpError(503, AT_ONCE + " exports are under way; try again");
        }
        HttpServerResponse response = request.raw.response();
        try {
            String text = download.export().next();
            RouteConsumer.giveUpTurn(exchange);
            request.nameIgnoredInHeader();
            response.setChunked(true)
                    .putHeader("Content-Type", "text/csv; charset=utf-8")
                    .putHeader("Content-Disposition", "attachment; filename=\"" + download.name() + ".csv\"")
                    .putHeader("Cache-Control", "no-store");
            try {
                // A scan can go on for long with nothing to write, so no write would show that its reader has left.
                for (;
                        text != null && !response.closed();
                        text = download.export().next()) {
                    write(response, Buffer.buffer(text));
                }
                response.end(done -> {});
            } catch (ExecutionException | TimeoutException e) {
                LOG.debug("an export's reader has left, or reads nothing", e);
                abandon(request);
            } catch (RuntimeException e) {
                ops.warnSampled(LOG, "export", "an export was cut short: " + ops.describe(e));
                abandon(request);
            } catch (InterruptedException e) {
                abandon(request);
                Thread.currentThread().interrupt();
            }
        } finally {
            places.release();
            download.export().close();
            exchange.getMessage().setBody(null);
        }
    }

    /** Camel would try to answer a response that has not ended. Its last chunk must not arrive, so the socket is closed first. */
    private static void abandon(Request request) {
        Connections.cut(request.raw.connection());
        ((ConnectionBase) request.raw.connection()).channel().closeFuture().awaitUninterruptibly();
        request.raw.response().end(done -> {});
    }

    private static void write(HttpServerResponse response, Buffer bytes)
            throws InterruptedException, ExecutionException, TimeoutException {
        for (int from = 0; from < bytes.length(); from += WRITE_BYTES) {
            response.write(bytes.slice(from, Math.min(bytes.length(), from + WRITE_BYTES)))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }
}
