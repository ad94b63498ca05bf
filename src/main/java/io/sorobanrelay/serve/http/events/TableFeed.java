package io.sorobanrelay.serve.http.events;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /** The commits that one round has read. It keeps only a few, since each can be a megabyte. */
    private static final class SharedCommits {
        private static final int KEPT = 4;

        final IdentityHashMap<JsonNode, String> rendered = new IdentityHashMap<>();
        private final Map<RowChanges.Mark, Optional<RowChanges.Commit>> read = new HashMap<>();
        private final Sql sql;

        SharedCommits(Sql sql) {
            this.sql = sql;
        }

        Optional<RowChanges.Commit> after(RowChanges.Mark mark) {
            if (read.size() >= KEPT && !read.containsKey(mark)) {
                read.clear();
                rendered.clear();
            }
            return read.computeIfAbsent(mark, any -> RowChanges.after(sql, mark));
        }
    }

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
        List<TableClient> own = clients.of(TableClient.class, client -> client.listing == worker.lists());
        own.forEach(client -> clients.keepAlive(client, worker.wakeup()::signal));
        own.stream()
                .filter(client -> !client.isWriting())
                .collect(Collectors.groupingBy(
                        client -> new Wanted(client.role, client.asked.segment(1), client.asked.segment(2))))
                .forEach((wanted, group) -> {
                    try {
                        serve(worker, find(worker.sql(), wanted), group);
                    } catch (HttpError gone) {
                        group.forEach(client -> clients.refuse(client, gone));
                    } catch (StoreException e) {
                        ops.warnSampled(LOG, "feed", "a table's feed cannot read the database: " + ops.describe(e));
                        // Each then asks again, and so cannot take a feed that stands still for a table that does.
                        group.forEach(client -> clients.refuse(client, HttpError.unread(e)));
                    }
                });
    }

    private ServedTable find(Sql sql, Wanted wanted) {
        Viewer viewer = Viewer.of(wanted.role(), access.catalog());
        return TablesApi.visible(
                TablesApi.named(viewer, wanted.contract(), wanted.table()).served(sql), viewer);
    }

    private void serve(Worker worker, ServedTable table, List<TableClient> group) {
        SharedCommits commits = new SharedCommits(worker.sql());
        int bytes = clients.chunkBytes();
        for (TableClient client : group) {
            try {
                String text = worker.lists()
                        ? client.list(worker.sql(), table, bytes)
                        : client.follow(table, commits::after, commits.rendered, bytes);
                Wakeup next = (client.mustBeListed() ? lister : follower).wakeup();
                if (!text.isEmpty()) {
                    client.write(Buffer.buffer(text), ops.moment(), next::signal);
                }
                // Last, since it can hand the client to the other thread.
                client.listing = client.mustBeListed();
                if (worker.lists() || client.listing) {
                    next.signal();
                }
            } catch (HttpError wrong) {
                clients.refuse(client, wrong);
            }
        }
    }
}
