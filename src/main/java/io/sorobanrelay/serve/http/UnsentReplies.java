package io.sorobanrelay.serve.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory of all the replies that slow clients have yet to read. Only the server's own thread changes it. */
public final class UnsentReplies {
    private static final int CROWDED_BYTES = 6 << 20;
    private static final int MAX_BYTES = 16 << 20;

    private final Map<Future<Void>, Unsent> oldestFirst = new LinkedHashMap<>();
    private final AtomicLong bytes = new AtomicLong();

    private record Unsent(HttpConnection connection, int length) {}

    /** Whether replies that can be shorter should be, so that nobody need be cut off. */
    public boolean isCrowded() {
        return bytes.get() > CROWDED_BYTES;
    }

    void watch(HttpConnection connection, Future<Void> written, int length) {
        // This runs after the write, so a reply that the socket took at once is never counted.
        ((ConnectionBase) connection).channel().eventLoop().execute(() -> {
            if (!written.isComplete()) {
                hold(written, new Unsent(connection, length));
            }
        });
    }

    private void hold(Future<Void> written, Unsent reply) {
        while (!oldestFirst.isEmpty() && bytes.get() + reply.length() > MAX_BYTES) {
            var oldest = oldestFirst.entrySet().iterator().next();
            Connections.cut(oldest.getValue().connection());
            forget(oldest.getKey());
        }
        oldestFirst.put(written, reply);
        bytes.addAndGet(reply.length());
        written.onComplete(done -> forget(written));
    }

    private void forget(Future<Void> written) {
        Unsent reply = oldestFirst.remove(written);
        if (reply != null) {
            bytes.addAndGet(-reply.length());
        }
    }
}
