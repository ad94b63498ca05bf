package io.sorobanrelay.delivery;

import io.sorobanrelay.delivery.outbox.Lane;
import java.util.Comparator;
import java.util.List;

/**
 * What one send carries: one message, or a pack of consecutive ones.
 * @param address the destination's address, or the one that it has moved to
 * @param lastContract the last one to have a turn in it
 */
public record Batch(Lane lane, String address, List<OutboxRow> rows, String lastContract) {
    /** From messages in the order of their turns. They are shown in the order that they were queued. */
    public static Batch of(Lane lane, String address, List<OutboxRow> inTurn) {
        List<String> contracts = inTurn.stream()
                .map(row -> row.message().contractId())
                .distinct()
                .toList();
        return new Batch(
                lane,
                address,
                inTurn.stream().sorted(Comparator.comparing(OutboxRow::id)).toList(),
                contracts.get(contracts.size() - 1));
    }

    public List<Long> ids() {
        return rows.stream().map(OutboxRow::id).toList();
    }

    public OutboxRow first() {
        return rows.get(0);
    }

    public boolean isPack() {
        return rows.size() > 1;
    }

    public String kind() {
        return lane.destination().kind().name();
    }
}
