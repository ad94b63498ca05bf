package io.sorobanrelay.app;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.delivery.outbox.DeadLetters;
import io.sorobanrelay.delivery.outbox.OutboxSweeper;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.serve.status.Controls;
import io.sorobanrelay.serve.status.ProgressCache;
import io.sorobanrelay.serve.status.ServiceSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's view of the running parts. */
record OperatorControls(
        Supplier<Catalog> catalog,
        Database database,
        Leadership leadership,
        CamelRuntime routes,
        ProgressCache progress,
        OutboxSweeper outbox,
        RpcPool rpc,
        PollHistory polls,
        Ops ops)
        implements Controls {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorControls.class);

    @Override
    public ServiceSnapshot snapshot() {
        ServiceSnapshot.Phase phase = leadership.phase();
        ServiceSnapshot.Role role = leadership.role();
        boolean running = phase == ServiceSnapshot.Phase.RUNNING;
        LeaderRoutePolicy policy = leadership.work.routes();
        List<String> stopped = new ArrayList<>(running ? routes.stopped() : List.of());
        stopped.removeIf(id -> id.equals(Pause.POLL_ROUTE) || !policy.isHeld(id));
        boolean paused = running && policy.isHeld(Pause.POLL_ROUTE);
        var watches = watches(role == ServiceSnapshot.Role.LEADER);
        return new ServiceSnapshot(
                phase, role, paused, watches, outbox.status(), rpc.addresses(), polls.latest(), polls.tip(), stopped);
    }

    private List<WatchStatus> watches(boolean polled) {
        Map<String, WatchProgress> rows = progress.contracts();
        if (polled) {
            return leadership.work.schedule().status().stream()
                    .map(status -> status.with(rows.get(status.watch().key())))
                    .toList();
        }
        return catalog.get().watches().stream()
                .filter(watch -> rows.containsKey(watch.key()))
                .map(watch ->
                        WatchStatus.stored(watch, requireNonNull(rows.get(watch.key())), progress.idle(watch.key())))
                .toList();
    }

    @Override
    public boolean pause() {
        return noted(leadership.work.pause().set(true), "polling paused");
    }

    @Override
    public boolean resume() {
        return noted(leadership.work.pause().set(false), "polling resumed");
    }

    @Override
    public int retryDeadLetters() {
        int count;
        try {
            count = new DeadLetters(database).retry(List.of(), ops.now());
        } catch (StoreException e) {
            // A JMX client has neither the relay's classes nor a right to its secrets.
            throw new IllegalStateException(ops.describe(e));
        }
        ops.count(Metric.DEAD_LETTERS_REPLAYED, count);
        noted(count > 0, Text.count(count, "dead letter") + " queued again");
        return count;
    }

    private boolean noted(boolean happened, String action) {
        if (happened) {
            LOG.info("{} by the operator", action);
            ops.audit().record(AuditKind.OPERATOR_ACTION, null, action);
        }
        return happened;
    }
}
