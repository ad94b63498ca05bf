package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.StoredEvent;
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
import io.sorobanrelay.serve.http.events.FeedClient.Stage;
import io.sorobanrelay.serve.http.events.FeedSource.Head;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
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
import java.util.function.BiFunction;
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
    private static final int NEAR_EVENTS = 500;

    private final Subscribers clients;
    private final Worker live;
    private final Worker behind;
    private final UnplacedKeys unplacedKeys = new UnplacedKeys();
    private final Access access;
    private final Ops ops;

    private final boolean mayLag;

    /** One thread's work: the clients that it opens the feed for, and those that it sends events to. */
    private record Worker(Stage opening, Stage following, FeedSource source, Wakeup wakeup) {}

    public LiveFeed(Config config, Subscribers clients, Access access, Database database, Ops ops) {
        this.clients = clients;
        this.live = new Worker(Stage.NEW, Stage.LIVE, new FeedSource(database), new Wakeup());
        this.behind = new Worker(Stage.SEEKING, Stage.BEHIND, new FeedSource(database.forApi()), new Wakeup());
        this.access = access;
        this.ops = ops;

        this.mayLag = OpsSettings.servesOnly(config);
    }

    public void accept(RoutingContext context) {
        clients.accept(context, FeedIds.FORM, (request, resumeAfter) -> {
            FeedClient client =
                    new FeedClient(context.request(), request, access.role(request), access.catalog(), resumeAfter);
            request.nameIgnoredInHeader();
            return client;
        });
        live.wakeup().signal();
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
            requireNonNull(allowed.get(false)).forEach(clients::end);
            requireNonNull(allowed.get(true)).stream()
                    .filter(client -> !client.isWriting() && client.position < head.seq())
                    .sorted(Comparator.comparingLong(client -> client.position))
                    .collect(Collectors.groupingBy(client -> client.filter.scope()))
                    .forEach((scope, group) -> serve(
                            worker, scope, Viewer.of(group.get(0).role, catalog).catalog(), group, head));
        } catch (StoreException e) {
            ops.warnSampled(LOG, "feed", "the live feed cannot read the database: " + ops.describe(e));
            at(worker.opening()).forEach(client -> clients.refuse(client, HttpError.unread(e)));
        }
        at(worker.following()).forEach(client -> clients.keepAlive(client, () -> wake(client)));
    }

    private List<FeedClient> at(Stage stage) {
        return clients.of(FeedClient.class, client -> client.stage == stage);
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
            group.forEach(clients::end);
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
        IdentityHashMap<Schema, IdentityHashMap<StoredEvent, DecodedEvent>> decoded = new IdentityHashMap<>();
        BiFunction<StoredEvent, Schema, DecodedEvent> decode =
                (event, schema) -> decoded.computeIfAbsent(schema, any -> new IdentityHashMap<>())
                        .computeIfAbsent(event, any -> event.decode(schema));
        for (FeedClient client : group) {
            Buffer chunk = Buffer.buffer();
            if (worker.source().lost(client.filter, client.position, client.told, head)) {
                chunk.appendString(FeedText.gap("some events were deleted before they could be sent"));
            }
            client.told = head;
            client.fill(chunk, clients.chunkBytes(), slice, render, decode);
            if (chunk.length() > 0) {
                write(client, chunk);
            }
            place(client, head);
        }
    }

    private void write(FeedClient client, Buffer chunk) {
        client.write(chunk, ops.moment(), () -> wake(client));
    }

    private void wake(FeedClient client) {
        (client.stage == Stage.LIVE ? live : behind).wakeup().signal();
    }
}
