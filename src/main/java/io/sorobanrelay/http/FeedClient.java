package io.sorobanrelay.http;

import io.vertx.core.http.HttpServerRequest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One open /events/stream. It has at most one chunk on its way, so a client that does not read costs no more than that. */
final class FeedClient {
    final HttpServerRequest request;
    final EventFilter filter;
    final @Nullable Long resumeAfter;

    /** The last seq dealt with; negative until the client has joined. Only the feed's thread touches it. */
    long position = -1;

    /** The client has been told of everything pruned up to here. */
    long toldPruned;

    Instant wroteAt;
    private volatile boolean writing;

    FeedClient(HttpServerRequest request, EventFilter filter, @Nullable Long resumeAfter, Instant now) {
        this.request = request;
        this.filter = filter;
        this.resumeAfter = resumeAfter;
        this.wroteAt = now;
    }

    boolean isWriting() {
        return writing;
    }

    void write(String chunk, Instant now, Runnable whenWritten) {
        writing = true;
        wroteAt = now;
        try {
            request.response().write(chunk, done -> {
                writing = false;
                whenWritten.run();
            });
        } catch (IllegalStateException closed) {
            drop();
        }
    }

    void drop() {
        Connections.cut(request.connection());
    }
}
