package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.HttpSettings;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.RequestFilter;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The open feeds, of events and of tables. They share one limit on their number and on the bytes that wait for them. */
public final class Subscribers {
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Shared among the clients' chunks. Each can be over its share by one message. */
    private static final int UNSENT_BYTES = 4 << 20;

    private final Set<Subscriber> all = ConcurrentHashMap.newKeySet();
    private final Ops ops;
    private final int most;

    public Subscribers(Config config, Ops ops) {
        this.ops = ops;
        this.most = config.get(HttpSettings.FEED_CLIENTS);
        ops.meters().gauge("relay_feed_clients", "Open connections to the feeds of events and tables", all::size);
    }

    /**
     * On the server's own thread, so it reads nothing.
     *
     * @param form of the feed's ids
     * @param reader is given the id after which to resume, if there is one. It throws {@link HttpError} for a request that is wrong
     */
    void accept(RoutingContext context, String form, BiFunction<Request, @Nullable String, Subscriber> reader) {
        Request request = new Request(context.request(), "", RequestFilter.arrivedNanos(context));
        try {
            String lastId = request.header("Last-Event-ID").strip();
            String after = request.text("after");
            String resumeAfter = lastId.isEmpty() ? after : lastId;
            if (resumeAfter != null && !resumeAfter.matches(form)) {
                throw HttpError.invalid(
                        (lastId.isEmpty() ? "after" : "Last-Event-ID") + " must be the id of an event of this feed");
            }
            Subscriber client = reader.apply(request, resumeAfter);
            if (all.size() >= most) {
                throw new HttpError(503, "the feed has its " + most + " clients; try again");
            }
            all.add(client);
            context.addEndHandler(ended -> all.remove(client));
        } catch (HttpError refusal) {
            RequestFilter.send(context.response(), refusal.toReply(request.id()));
        }
    }

    <T extends Subscriber> List<T> of(Class<T> kind, Predicate<T> which) {
        return all.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .filter(which)
                .toList();
    }

    int chunkBytes() {
        return UNSENT_BYTES / Math.max(1, all.size());
    }

    void keepAlive(Subscriber client, Runnable whenWritten) {
        Duration quiet = ops.moment().since(client.wroteAt());
        if (client.isWriting() && quiet.compareTo(PATIENCE) > 0) {
            client.drop();
        } else if (client.isOpen() && !client.isWriting() && quiet.compareTo(HEARTBEAT) >= 0) {
            client.write(Buffer.buffer(FeedText.mark("heartbeat", client)), ops.moment(), whenWritten);
        }
    }

    /** A feed that has begun can only be ended. Its client then asks again, and is told why. */
    void refuse(Subscriber client, HttpError why) {
        if (client.isOpen()) {
            end(client);
        } else if (all.remove(client)) {
            RequestFilter.send(client.request.response(), why.toReply(RequestFilter.requestId(client.request)));
        }
    }

    /** So that a stop need not wait for them. Clients resume elsewhere. */
    public void endAll() {
        List.copyOf(all).forEach(this::end);
    }

    void end(Subscriber client) {
        if (!client.isOpen() || client.isWriting()) {
            client.drop();
        } else if (all.remove(client)) {
            client.request.response().end(done -> {});
        }
    }
}
