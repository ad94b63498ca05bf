package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.HttpSettings;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.RequestFilter;
import io.sorobanrelay.serve.http.events.FeedClient.Stage;
import io.sorobanrelay.serve.http.events.FeedSource.Head;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * GET /events/stream. It follows the events table in seq order, which is commit order, so it works on any replica and a
 * client can resume with no gap or repeat. A Camel exchange has one reply, so the connections are held here.
 *
 * <p>Clients that join far behind have their own thread, on the callers' pool, until they are near the head. So neither
 * they nor other callers hold up the live ones.
 */
public final class LiveFeed {
    private static final Logger LOG = LoggerFactory.getLogger(LiveFeed.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int NEAR_EVENTS = 500;

    /** Shared among the clients' chunks. Each can be over its share by one event. */
    private static final int UNSENT_BYTES = 4 << 20;

    private final Set<FeedClient> clients = ConcurrentHashMap.newKeySet();
    private final Worker live;
    private final Worker behind;
    private final UnplacedKeys unplacedKeys = new UnplacedKeys();
    private final Access access;
    private final Ops ops;
    private final int maxClients;
    private final boolean mayLag;

    /** One thread's work: the clients that it opens the feed for, and those that it sends events to. */
    private record Worker(Stage opening, Stage following, FeedSource source, Wakeup wakeup) {}

    public LiveFeed(Config config, Access access, Database database, Ops ops) {
        this.live = new Worker(Stage.NEW, Stage.LIVE, new FeedSource(database), new Wakeup());
        this.behind = new Worker(Stage.SEEKING, Stage.BEHIND, new FeedSource(database.forApi()), new Wakeup());
        this.access = access;
        this.ops = ops;
        this.maxClients = config.get(HttpSettings.FEED_CLIENTS);
        this.mayLag = OpsSettings.servesOnly(config);
        ops.meters().gauge("relay_feed_clients", "Open connections to /events/stream", clients::size);
    }

    /** On the server's own thread, so it reads nothing. */
    public void accept(RoutingContext context) {
        Request request = new Request(context.request(), "", RequestFilter.arrivedNanos(context));
        try {
            String lastId = request.header("Last-Event-ID").strip();
            String after = request.text("after");
            String resumeAfter = lastId.isEmpty() ? after : lastId;
            if (resumeAfter != null && !resumeAfter.matches(FeedIds.FORM)) {
                throw HttpError.invalid(
                        (lastId.isEmpty() ? "after" : "Last-Event-ID") + " must be the id of an event of this feed");
            }
            FeedClient client =
                    new FeedClient(context.request(), request, access.role(request), access.catalog(), resumeAfter);
            request.nameIgnoredInHeader();
            if (clients.size() >= maxClients) {
                throw new HttpError(503, "the feed has its " + maxClients + " clients; try again");
            }
            clients.add(client);
            context.addEndHandler(ended -> clients.remove(client));
            live.wakeup().signal();
        } catch (HttpError refusal) {
            RequestFilter.send(context.response(), refusal.toReply(request.id()));
        }
    }

    public void pump() throws InterruptedException {
        work(live);
    }

    public void catchUp() throws InterruptedException {
        work(behind);
    }

    /** Waits briefly, and then gives each client what it can take. Clients that are near each other share a query. */
    private void work(Worker worker) throws InterruptedException {
        worker.wakeup().awaitBriefly();
        List<FeedClient> opening = at(worker.opening());
        List<FeedClient> following = at(worker.following());
        if (opening.isEmpty() && following.isEmpty()) {
            return;
        }
        try {
            Head head = worker.source().head();
            // After the head, so that it has every definition whose events are there.
            Catalog catalog = access.catalog();
            opening.forEach(client -> {
                if (client.stage == Stage.NEW) {
                    join(client, head);
                } else {
                    seek(client, head);
                }
            });
            Map<Boolean, List<FeedClient>> allowed =
                    following.stream().collect(Collectors.partitioningBy(client -> client.follow(catalog)));
            requireNonNull(allowed.get(false)).forEach(this::end);
            requireNonNull(allowed.get(true)).stream()
                    .filter(client -> !client.isWriting() && client.position < head.seq())
                    .sorted(Comparator.comparingLong(client -> client.position))
                    .collect(Collectors.groupingBy(client -> client.filter.scope()))
                    .forEach((scope, group) -> serve(
                            worker, scope, Viewer.of(group.get(0).role, catalog).catalog(), group, head));
        } catch (StoreException e) {
            ops.warnSampled(LOG, "feed", "the live feed cannot read the database: " + ops.describe(e));
            at(worker.opening()).stream()
                    .filter(clients::remove)
                    .forEach(client -> RequestFilter.send(
                            client.request.response(),
                            HttpError.unread(e).toReply(RequestFilter.requestId(client.request))));
        }
        at(worker.following()).forEach(this::keepAlive);
    }

    private List<FeedClient> at(Stage stage) {
        return clients.stream().filter(client -> client.stage == stage).toList();
    }

    private void join(FeedClient client, Head head) {
        String resumeAfter = client.resumeAfter;
        Instant since = client.filter.since();
        Long from = client.filter.fromLedger();
        if (resumeAfter == null && since != null) {
            from = Math.max(
                    requireNonNullElse(from, 0L),
                    EventSearch.firstLedgerAt(live.source().sql(), since));
        }
        client.position = head.seq();
        client.told = head;
        if (resumeAfter == null && from != null) {
            client.searchFrom = from;
            client.stage = Stage.SEEKING;
            behind.wakeup().signal();
        } else if (resumeAfter == null) {
            open(client, "", head);
        } else {
            resume(client, client.ids().read(resumeAfter), head);
        }
    }

    private void resume(FeedClient client, OptionalLong after, Head head) {
        if (after.isEmpty() || (after.getAsLong() > head.seq() && !mayLag)) {
            open(client, FeedText.gap("this database has no event with that id; it may have been restored"), head);
        } else {
            client.position = after.getAsLong();
            boolean lost = live.source().lost(client.filter, client.position, Head.ORIGIN, head);
            open(client, lost ? FeedText.gap("some events after that id are no longer kept") : "", head);
        }
    }

    private void seek(FeedClient client, Head head) {
        FeedSource.Search search = behind.source().search(client.position, client.searchFrom);
        client.position = search.position();
        if (search.nextLedger() == null) {
            open(client, "", head);
        } else {
            client.searchFrom = search.nextLedger();
            behind.wakeup().signal();
        }
    }

    private void open(FeedClient client, String notice, Head head) {
        client.request
                .response()
                .setChunked(true)
                .putHeader("Content-Type", "text/event-stream; charset=utf-8")
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Accel-Buffering", "no");
        write(client, Buffer.buffer(notice + FeedText.mark("connected", client)));
        place(client, head);
    }

    /** The last thing that a thread does with a client, since it may hand it to the other. */
    private void place(FeedClient client, Head head) {
        if (client.stage != Stage.LIVE) {
            client.stage = head.seq() - client.position > NEAR_EVENTS ? Stage.BEHIND : Stage.LIVE;
        }
        wake(client);
    }

    /** @param group in the order of their positions */
    private void serve(Worker worker, EventScope scope, Catalog catalog, List<FeedClient> group, Head before) {
        EventScope.Bound reading = scope.bind(worker.source().sql());
        Set<String> unplaced = reading.unplaced();
        if (unplacedKeys.areAwaited(scope, unplaced, ops.moment())) {
            return;
        }
        // A name that is gone for good.
        if (unplaced.stream().anyMatch(key -> catalog.watch(key).isEmpty())) {
            group.forEach(this::end);
            return;
        }
        for (Deque<FeedClient> left = new ArrayDeque<>(group); !left.isEmpty(); ) {
            FeedSource.Next slice = worker.source().after(reading, left.element().position, before.seq());
            List<FeedClient> within = new ArrayList<>(List.of(left.remove()));
            while (!left.isEmpty() && left.element().position < slice.through()) {
                within.add(left.remove());
            }
            send(worker, slice, catalog, within);
        }
    }

    private void send(Worker worker, FeedSource.Next slice, Catalog catalog, List<FeedClient> group) {

        // Read after the events, so that it knows of any deletion that they lack.
        Head head = worker.source().head();
        IdentityHashMap<EventSearch.Found, byte[]> rendered = new IdentityHashMap<>();
        // Clients with one scope are all sealed, or none is.
        FeedIds ids = group.get(0).ids();
        Function<EventSearch.Found, byte[]> render =
                found -> rendered.computeIfAbsent(found, any -> FeedText.event(catalog, ids, found));
        for (FeedClient client : group) {
            Buffer chunk = Buffer.buffer();
            if (worker.source().lost(client.filter, client.position, client.told, head)) {
                chunk.appendString(FeedText.gap("some events were deleted before they could be sent"));
            }
            client.told = head;
            client.fill(chunk, UNSENT_BYTES / Math.max(1, clients.size()), slice, render);
            if (chunk.length() > 0) {
                write(client, chunk);
            }
            place(client, head);
        }
    }

    private void keepAlive(FeedClient client) {
        Duration quiet = ops.moment().since(client.wroteAt());
        if (client.isWriting() && quiet.compareTo(PATIENCE) > 0) {
            client.drop();
        } else if (!client.isWriting() && quiet.compareTo(HEARTBEAT) >= 0) {
            write(client, Buffer.buffer(FeedText.mark("heartbeat", client)));
        }
    }

    private void write(FeedClient client, Buffer chunk) {
        client.write(chunk, ops.moment(), () -> wake(client));
    }

    private void wake(FeedClient client) {
        (client.stage == Stage.LIVE ? live : behind).wakeup().signal();
    }

    /** Ends every feed, so that a stop need not wait for them. Clients resume elsewhere. */
    public void endAll() {
        List.copyOf(clients).forEach(this::end);
    }

    private void end(FeedClient client) {
        if (!client.isOpen() || client.isWriting()) {
            client.drop();
        } else if (clients.remove(client)) {
            client.request.response().end(done -> {});
        }
    }
}
