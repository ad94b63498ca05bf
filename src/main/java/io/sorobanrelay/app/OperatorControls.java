package io.sorobanrelay.app;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.delivery.outbox.DeadLetters;
import io.sorobanrelay.ingest.schedule.CursorHealth;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.status.Controls;
import io.sorobanrelay.status.ServiceSnapshot;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's view of the running parts. Being paused is nothing but the poll route being stopped. */
record OperatorControls(Parts parts, Leadership leadership) implements Controls {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorControls.class);
    private static final String POLL_ROUTE = "poll-dispatch";

    @Override
    public ServiceSnapshot snapshot() {
        ServiceSnapshot.Phase phase = leadership.phase();
        ServiceSnapshot.Role role = leadership.role();
        boolean running = phase == ServiceSnapshot.Phase.RUNNING;
        List<String> stopped = running
                ? parts.routes.stopped().stream()
                        .filter(id -> !id.equals(POLL_ROUTE) && parts.leaderOnly.isHeld(id))
                        .toList()
                : List.of();
        return new ServiceSnapshot(
                phase,
                role,
                running && parts.leaderOnly.isHeld(POLL_ROUTE),
                role == ServiceSnapshot.Role.LEADER ? polled() : stored(),
                parts.outbox.status(),
                parts.rpc.addresses(),
                stopped);
    }

    private List<WatchStatus> polled() {
        Map<String, WatchProgress> rows = parts.progress.contracts();
        return parts.schedule.status().stream()
                .map(status -> Optional.ofNullable(rows.get(status.state().contractId()))
                        .map(row -> status.with(row.gaps()))
                        .orElse(status))
                .toList();
    }

    private List<WatchStatus> stored() {
        List<WatchStatus> all = new ArrayList<>();
        for (Watch contract : parts.catalog.contracts()) {
            WatchProgress row = parts.progress.contracts().get(contract.id());
            if (row != null) {
                all.add(new WatchStatus(
                        contract.source(),
                        contract.definition().name(),
                        row.state(),
                        0,
                        null,
                        row.state().polledAt(),
                        Duration.ZERO,
                        CursorHealth.SOUND,
                        row.gaps()));
            }
        }
        return all;
    }

    @Override
    public boolean pause() {
        return noted(parts.leaderOnly.hold(POLL_ROUTE, true), "polling paused");
    }

    @Override
    public boolean resume() {
        boolean changed = parts.leaderOnly.hold(POLL_ROUTE, false);
        parts.schedule.hurry();
        return noted(changed, "polling resumed");
    }

    @Override
    public int retryDeadLetters() {
        int count;
        try {
            count = new DeadLetters(parts.database).retry(List.of(), parts.ops.now());
        } catch (StoreException e) {
            // A JMX client has neither the relay's classes nor a right to its secrets.
            throw new IllegalStateException(parts.ops.redactor().describe(e));
        }
        parts.ops.count(Metric.DEAD_LETTERS_REPLAYED, count);
        noted(count > 0, Text.count(count, "dead letter") + " queued again");
        return count;
    }

    private boolean noted(boolean happened, String action) {
        if (happened) {
            LOG.info("{} by the operator", action);
            parts.ops.audit().record(AuditKind.OPERATOR_ACTION, null, action);
        }
        return happened;
    }
}
