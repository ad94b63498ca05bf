package io.sorobanrelay;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.ContractStatus;
import io.sorobanrelay.ops.Controls;
import io.sorobanrelay.ops.CursorHealth;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.ops.Vitals;
import io.sorobanrelay.store.ContractProgress;
import io.sorobanrelay.store.DeadLetters;
import io.sorobanrelay.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's view of the running parts. Being paused is nothing but the poll route being stopped. */
record Switchboard(Parts parts, Duty duty) implements Controls {
    private static final Logger LOG = LoggerFactory.getLogger(Switchboard.class);
    private static final String POLL_ROUTE = "poll-dispatch";

    @Override
    public Vitals vitals() {
        Vitals.Phase phase = duty.phase();
        Vitals.Role role = duty.role();
        boolean running = phase == Vitals.Phase.RUNNING;
        List<String> stopped = running
                ? parts.routes.stopped().stream()
                        .filter(id -> !id.equals(POLL_ROUTE) && parts.leaderOnly.isHeld(id))
                        .toList()
                : List.of();
        return new Vitals(
                phase,
                role,
                running && parts.leaderOnly.isHeld(POLL_ROUTE),
                role == Vitals.Role.LEADER ? polled() : stored(),
                parts.outbox.status(),
                parts.rpc.addresses(),
                stopped);
    }

    private List<ContractStatus> polled() {
        Map<String, ContractProgress> rows = parts.standing.contracts();
        return parts.schedule.status().stream()
                .map(status -> Optional.ofNullable(rows.get(status.state().contractId()))
                        .map(row -> status.with(row.gaps()))
                        .orElse(status))
                .toList();
    }

    private List<ContractStatus> stored() {
        List<ContractStatus> all = new ArrayList<>();
        for (Followed contract : parts.watchlist.contracts()) {
            ContractProgress row = parts.standing.contracts().get(contract.id());
            if (row != null) {
                all.add(new ContractStatus(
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
        parts.ops.count(Tally.DEAD_LETTERS_REPLAYED, count);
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
