package io.sorobanrelay.serve.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Bounds what slow clients can hold: how many connections there are, and how long one may go without a whole request. */
public final class Connections {
    private static final int MAX_OPEN = 2048;
    private static final Duration FIRST_REQUEST = Duration.ofSeconds(10);
    private static final Duration BETWEEN_REQUESTS = Duration.ofSeconds(72);

    private final Map<HttpConnection, Use> open = new ConcurrentHashMap<>();

    private static final class Use {
        final AtomicInteger requests = new AtomicInteger();
        volatile long deadlineNanos = System.nanoTime() + FIRST_REQUEST.toNanos();
    }

    void opened(HttpConnection connection) {
        if (open.size() >= MAX_OPEN) {
            cut(connection);
            return;
        }
        open.put(connection, new Use());
        connection.closeHandler(closed -> open.remove(connection));
    }

    void admit(RoutingContext context) {
        HttpConnection connection = context.request().connection();
        Use use = open.get(connection);
        // Asking for more while earlier answers lie unread would fill the heap with them.
        if (use == null || ((ConnectionBase) connection).channel().bytesBeforeWritable() > 4 << 20) {
            cut(connection);
            return;
        }
        use.requests.incrementAndGet();
        context.addEndHandler(ended -> {
            use.deadlineNanos = System.nanoTime() + BETWEEN_REQUESTS.toNanos();
            use.requests.decrementAndGet();
        });
        context.next();
    }

    void cutOverdue() {
        open.forEach((connection, use) -> {
            if (use.requests.get() == 0 && System.nanoTime() - use.deadlineNanos > 0) {
                cut(connection);
            }
        });
    }

    /** Closes the socket itself. Closing the connection would first wait for what the client is not reading. */
    @SuppressWarnings("FutureReturnValueIgnored") // The connection's close handler hears of it.
    public static void cut(HttpConnection connection) {
        ((ConnectionBase) connection).channelHandlerContext().close();
    }
}
