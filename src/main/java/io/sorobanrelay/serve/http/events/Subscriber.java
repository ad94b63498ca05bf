package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.serve.http.Connections;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;

/** One open feed. It has at most one chunk on its way, so a client that does not read costs no more than that. */
abstract sealed class Subscriber permits FeedClient, TableClient {
    final HttpServerRequest request;
    final Viewer.Role role;

    private volatile Moment wroteAt = Moment.LONG_AGO;
    private volatile boolean writing;
    private volatile boolean open;

    Subscriber(HttpServerRequest request, Viewer.Role role) {
        this.request = request;
        this.role = role;
    }

    /** The id by which it would resume from where it is. */
    abstract String lastId();

    /** Whether its reply has begun. */
    final boolean isOpen() {
        return open;
    }

    final boolean isWriting() {
        return writing;
    }

    final Moment wroteAt() {
        return wroteAt;
    }

    final void write(Buffer chunk, Moment now, Runnable whenWritten) {
        wroteAt = now;
        writing = true;
        try {
            if (!open) {
                open = true;
                request.response()
                        .setChunked(true)
                        .putHeader("Content-Type", "text/event-stream; charset=utf-8")
                        .putHeader("Cache-Control", "no-store")
                        .putHeader("X-Accel-Buffering", "no");
            }
            request.response().write(chunk, done -> {
                writing = false;
                whenWritten.run();
            });
        } catch (IllegalStateException closed) {
            drop();
        }
    }

    final void drop() {
        Connections.cut(request.connection());
    }
}
