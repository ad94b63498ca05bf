package io.sorobanrelay.delivery;

import java.util.Comparator;
import java.util.List;

/**
 * What one send carries: one message, or a pack of consecutive ones.
 * @param address the destination's address, or the one that it has moved to
 * @param lastContract the last one to have a turn in it
 */
public record Batch(Destination destination, String address, List<OutboxRow> rows, String lastContract) {
    /** From messages in the order of their turns. They are shown in the order that they were queued. */
    public static Batch of(Destination destination, String address, List<OutboxRow> inTurn) {
        List<String> contracts = inTurn.stream()
                .map(row -> row.message().contractId())
                .distinct()
                .toList();
        List<OutboxRow> rows =
                inTurn.stream().sorted(Comparator.comparing(OutboxRow::id)).toList();
        return new Batch(destination, address, rows, contracts.get(contracts.size() - 1));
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
}
