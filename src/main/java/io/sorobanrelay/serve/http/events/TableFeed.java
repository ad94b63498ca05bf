package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.table.RowChanges;
import io.sorobanrelay.table.view.ServedTable;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * GET /tables/CONTRACT/TABLE/stream. It follows {@link RowChanges}, so it works on any replica. Rows are listed on a thread of their own,
 * from the callers' pool, so that a client which joins holds up none that is following.
 */
public final class TableFeed {
    private static final Logger LOG = LoggerFactory.getLogger(TableFeed.class);

    private final Subscribers clients;
    private final Access access;
    private final Worker lister;
    private final Worker follower;
    private final Ops ops;

    private record Worker(boolean lists, Sql sql, Wakeup wakeup) {}

    /** What the clients that are served together have asked for. */
    private record Wanted(Viewer.Role role, String contract, String table) {}

    public TableFeed(Subscribers clients, Access access, Database database, Ops ops) {
        this.clients = clients;
        this.access = access;
        this.lister = new Worker(true, database.forApi(), new Wakeup());
        this.follower = new Worker(false, database, new Wakeup());
        this.ops = ops;
    }

    public void accept(RoutingContext context) {
        clients.accept(
                context,
                TableClient.UNFINISHED + "|" + RowChanges.Mark.FORM,
                (request, resumeAfter) ->
                        new TableClient(context.request(), request, access.role(request), resumeAfter));
        lister.wakeup().signal();
    }

    public void list() throws InterruptedException {
        work(lister);
    }

    public void follow() throws InterruptedException {
        work(follower);
    }

    private void work(Worker worker) throws InterruptedException {
        worker.wakeup().awaitBriefly();
        List<TableClient> own = clients.of(TableClient.class, client -> client.withTheLister == worker.lists());
        own.forEach(client -> clients.keepAlive(client, worker.wakeup()::signal));
        own.stream()
                .filter(client -> !client.isWriting())
                .collect(Collectors.groupingBy(
                        client -> new Wanted(client.role, client.asked.segment(1), client.asked.segment(2))))
                .forEach((wanted, group) -> serve(worker, wanted, group));
    }

    private void serve(Worker worker, Wanted wanted, List<TableClient> group) {
        ServedTable table;
        try {
            table = find(worker.sql(), wanted);
        } catch (HttpError | StoreException e) {
            group.forEach(client -> failed(client, new StringBuilder(), e));
            return;
        }
        SharedCommits commits = new SharedCommits(worker.sql());
        int bytes = clients.chunkBytes();
        group.forEach(client -> send(worker, client, text -> client.serve(text, worker.sql(), table, commits, bytes)));
    }

    private ServedTable find(Sql sql, Wanted wanted) {
        Viewer viewer = Viewer.of(wanted.role(), access.catalog());
        return TablesApi.visible(
                TablesApi.named(viewer, wanted.contract(), wanted.table()).served(sql), viewer);
    }

    private void send(Worker worker, TableClient client, Consumer<StringBuilder> writer) {
        StringBuilder text = new StringBuilder();
        try {
            writer.accept(text);
        } catch (HttpError | StoreException e) {
            failed(client, text, e);
            return;
        }
        write(client, text, worker.lists() || client.needsRows());
    }

    /** A feed that has begun is kept through an outage, since a browser does not reconnect after a 503. */
    private void failed(TableClient client, StringBuilder text, RuntimeException failure) {
        if (failure instanceof HttpError wrong) {
            clients.refuse(client, wrong);
            return;
        }
        ops.warnSampled(LOG, "feed", "a table's feed cannot read the database: " + ops.describe(failure));
        if (client.isOpen()) {
            client.tellOfOutage(text);
            write(client, text, false);
        } else {
            clients.refuse(client, HttpError.unread(failure));
        }
    }

    private void write(TableClient client, StringBuilder text, boolean hasMore) {
        Worker next = client.needsRows() ? lister : follower;
        if (!text.isEmpty()) {
            client.write(Buffer.buffer(text.toString()), ops.moment(), next.wakeup()::signal);
        }
        // Last, since it can hand the client to the other thread.
        client.withTheLister = next.lists();
        if (hasMore) {
            next.wakeup().signal();
        }
    }
}
