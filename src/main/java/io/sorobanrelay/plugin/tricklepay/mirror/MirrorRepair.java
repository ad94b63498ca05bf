package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.StoreException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Makes the mirror whole by itself: after a gap, and when it has first caught up but lacks streams. */
public final class MirrorRepair {
    private static final Logger LOG = LoggerFactory.getLogger(MirrorRepair.class);
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

    /** After this many tries of one batch the walk goes on without what it could not read, and is repeated later. */
    private static final int TRIES = 3;

    private static final Duration REPEAT = Duration.ofMinutes(10);

    private final Database database;
    private final ChainStreams chain;
    private final Reconciler reconciler;
    private final MirrorTable mirror;
    private final Ops ops;
    private final BooleanSupplier leading;

    private ChainStreams.@Nullable Count count;
    private boolean counted;
    private @Nullable Walk walk;
    private int failures;
    private Moment notBefore = Moment.LONG_AGO;

    /** @param request the value of {@code walk_asked} that this walk answers */
    private record Walk(long request, long count, long next, long repaired, long unread) {}

    public MirrorRepair(Database database, ChainStreams chain, BooleanSupplier leading, Ops ops) {
        this.leading = leading;
        this.database = database;
        this.chain = chain;
        this.reconciler = new Reconciler(database, chain);
        this.mirror = new MirrorTable(chain.contractId());
        this.ops = ops;
    }

    /** Works for as long as there is work, and it is let. */
    public synchronized void work() {
        boolean more = true;
        while (more && leading.getAsBoolean()) {
            more = step();
        }
    }

    private boolean step() {
        if (ops.moment().isBefore(notBefore)) {
            return false;
        }
        try {
            boolean more = walk == null ? decide() : advance(walk);
            failures = 0;
            return more;
        } catch (RpcException | OperatorError | StoreException | IllegalStateException e) {
            notBefore = ops.moment().plus(BACKOFF.after(++failures));
            ops.warnSampled(LOG, "reconcile", "cannot compare the mirror with the chain yet: " + ops.describe(e));
            return false;
        }
    }

    private boolean decide() {
        long asked = mirror.walkAsked(database);
        if (asked > 0) {
            walk = new Walk(asked, reconciler.streamsOnChain(), 0, 0, 0);
            LOG.info("reading {} from the chain", Text.count(walk.count(), "stream"));
            return true;
        }
        ops.faults().clear(Fault.PROJECTION);
        WatchState state = WatchTable.find(database, chain.contractId())
                .orElseThrow(() -> new IllegalStateException("the database has no position for the streams"))
                .state();
        if (counted || !Objects.equals(state.scanLag(), 0L)) {
            return false;
        }
        if (count == null) {
            count = chain.count();
        }
        // Until the mirror has reached the count's ledger, a stream may be missing only because it is new.
        EventId read = state.position().readThrough();
        if (read == null || EventId.endOf(count.ledger()).isAfter(read)) {
            return false;
        }
        if (count.streams() > new StreamTable(database.dialect(), chain.contractId()).count(database)) {
            database.write(mirror.askForWalk(true));
        }
        counted = true;
        return true;
    }

    private boolean advance(Walk at) {
        if (at.next() >= at.count()) {
            database.write(mirror.walked(at.unread() == 0 ? at.request() : 0));
            LOG.atLevel(at.unread() == 0 ? Level.INFO : Level.WARN)
                    .log(
                            "the mirror was compared with the chain: {} repaired, {} could not be read",
                            at.repaired(),
                            at.unread());
            if (at.unread() > 0) {
                ops.faults()
                        .raise(
                                Fault.PROJECTION,
                                "the mirror may lack " + Text.count(at.unread(), "stream")
                                        + " that could not be read from the chain; `./relay reconcile` lists them with the reasons");
                notBefore = ops.moment().plus(REPEAT);
            }
            walk = null;
            return false;
        }
        Reconciler.Batch batch = reconciler.step(at.next(), at.count(), true);
        long repaired = at.repaired() + batch.differences().size();
        walk = new Walk(at.request(), at.count(), at.next(), repaired, at.unread());
        if (!batch.unread().isEmpty()) {
            if (failures + 1 < TRIES) {
                throw new OperatorError(batch.unread().values().iterator().next());
            }
            // This throws while the RPC is down, which is no reason to pass over a batch.
            reconciler.streamsOnChain();
        }
        long unread = at.unread() + batch.unread().size();
        walk = new Walk(at.request(), at.count(), batch.next(), repaired, unread);
        return true;
    }
}
