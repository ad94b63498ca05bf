package io.sorobanrelay.http;

import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Wakeup;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.HttpSettings;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.contract.EventJson;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.EventTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.store.StoredEvent;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * GET /events/stream. It follows the events table in seq order, which is commit order, so it works on any replica and a
 * client can resume with no gap or repeat. A Camel exchange has one reply, so the connections are held here.
 */
public final class LiveFeed {
    private static final Logger LOG = LoggerFactory.getLogger(LiveFeed.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int BATCH = 500;
    private static final int CHUNK_CHARS = 256 << 10;

    private final Set<FeedClient> clients = ConcurrentHashMap.newKeySet();
    private final Wakeup wakeup = new Wakeup();
    private final Watchlist watchlist;
    private final Database database;
    private final Ops ops;
    private final int maxClients;
    private final boolean mayLag;

    public LiveFeed(Config config, Watchlist watchlist, Database database, Ops ops) {
        this.watchlist = watchlist;
        this.database = database;
        this.ops = ops;
        this.maxClients = config.get(HttpSettings.FEED_CLIENTS);
        this.mayLag = OpsSettings.servesOnly(config);
        ops.meters().gauge("relay_feed_clients", "Open connections to /events/stream", clients::size);
    }

    /** On the server's own thread, so it reads nothing. */
    void accept(RoutingContext context) {
        Request request = new Request(context.request(), "");
        try {
            String lastId = request.header("Last-Event-ID").strip();
            if (!lastId.matches("\\d{0,18}")) {
                throw Refusal.invalid("Last-Event-ID must be the id of an event of this feed");
            }
            FeedClient client = new FeedClient(
                    context.request(),
                    EventFilter.parse(request, watchlist),
                    lastId.isEmpty() ? request.number("after", 0, Long.MAX_VALUE) : Long.valueOf(lastId),
                    ops.now());
            if (clients.size() >= maxClients) {
                throw new Refusal(503, "the feed has its " + maxClients + " clients; try again");
            }
            clients.add(client);
            context.addEndHandler(ended -> clients.remove(client));
            wakeup.signal();
        } catch (Refusal refusal) {
            Front.send(context.response(), refusal.toReply(request.id()));
        }
    }

    /** Waits briefly, and then gives each client what it can take. Clients at one position share a query. */
    public void pump() throws InterruptedException {
        wakeup.awaitBriefly();
        try {
            clients.stream().filter(client -> client.position < 0).forEach(this::join);
            clients.stream()
                    .filter(client -> client.position >= 0 && !client.isWriting())
                    .collect(Collectors.groupingBy(client -> client.position))
                    .forEach(this::serve);
        } catch (StoreException e) {
            ops.warnSampled(
                    LOG,
                    "feed",
                    "the live feed cannot read the database: " + ops.redactor().describe(e));
            refuseNewcomers("the database is unavailable");
        }
        for (FeedClient client : clients) {
            Duration quiet = Duration.between(client.wroteAt, ops.now());
            if (client.isWriting() && quiet.compareTo(PATIENCE) > 0) {
                client.drop();
            } else if (client.position >= 0 && !client.isWriting() && quiet.compareTo(HEARTBEAT) >= 0) {
                write(client, mark("heartbeat", client));
            }
        }
    }

    private void join(FeedClient client) {
        Row control = database.read(Query.of("select last_seq, pruned_seq from control"))
                .get(0);
        long head = control.number("last_seq");
        long pruned = control.number("pruned_seq");
        Long after = client.resumeAfter;
        String notice = "";
        if (after == null) {
            Long from = client.filter.fromLedger();
            Long first = from == null
                    ? null
                    : database.read(Query.of("select min(seq + 0) as first from events where ledger >= ?", from))
                            .get(0)
                            .numberOrNull("first");
            client.position = first == null ? head : first - 1;
        } else if (after > head && !mayLag) {
            client.position = head;
            notice = gap("this database has no event with that id; it may have been restored");
        } else {
            client.position = after;
            notice = after < pruned ? gap("some events after that id are no longer kept") : "";
        }
        client.toldPruned = pruned;
        client.request
                .response()
                .setChunked(true)
                .putHeader("Content-Type", "text/event-stream; charset=utf-8")
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Accel-Buffering", "no");
        write(client, notice + mark("connected", client));
    }

    private void serve(long position, List<FeedClient> group) {
        List<Row> rows = database.read(EventTable.after(position, BATCH));
        List<StoredEvent> events = rows.stream().map(EventTable::event).toList();
        Map<Long, String> rendered = new HashMap<>();
        for (FeedClient client : group) {
            StringBuilder chunk = new StringBuilder();
            long pruned = rows.isEmpty() ? 0 : rows.get(0).number("pruned_seq");
            if (pruned > Math.max(position, client.toldPruned)) {
                client.toldPruned = pruned;
                chunk.append(gap("some events were deleted before they could be sent"));
            }
            for (int i = 0; i < events.size() && chunk.length() < CHUNK_CHARS; i++) {
                StoredEvent event = events.get(i);
                client.position = event.seq();
                if (client.filter.accepts(event)) {
                    chunk.append(rendered.computeIfAbsent(
                            event.seq(),
                            seq -> "id: " + seq + "\ndata: "
                                    + EventJson.of(watchlist.withId(event.raw().contractId()), event) + "\n\n"));
                }
            }
            if (!chunk.isEmpty()) {
                write(client, chunk.toString());
            }
        }
        if (events.size() == BATCH) {
            wakeup.signal();
        }
    }

    /** A comment with an id but no data: it raises no event, yet lets a client that has had none resume from here. */
    private static String mark(String comment, FeedClient client) {
        return ": " + comment + "\nid: " + client.position + "\n\n";
    }

    private static String gap(String reason) {
        return "event: gap\ndata: " + Json.object().put("error", "history_gone").put("reason", reason) + "\n\n";
    }

    private void write(FeedClient client, String chunk) {
        client.write(chunk, ops.now(), wakeup::signal);
    }

    private void refuseNewcomers(String why) {
        for (FeedClient client : List.copyOf(clients)) {
            if (client.position < 0 && clients.remove(client)) {
                Front.send(client.request.response(), new Refusal(503, why).toReply(Front.requestId(client.request)));
            }
        }
    }

    /** Ends every feed, so that a stop need not wait for them. Clients resume elsewhere. */
    void endAll() {
        for (FeedClient client : List.copyOf(clients)) {
            if (client.position < 0 || client.isWriting()) {
                client.drop();
            } else if (clients.remove(client)) {
                client.request.response().end(done -> {});
            }
        }
    }
}
