package io.sorobanrelay.delivery;

import io.sorobanrelay.store.OutboxRow;
import java.util.List;

/**
 * What one send carries: one message, or a pack of consecutive ones.
 *
 * @param address the destination's address, or the one that it has moved to
 */
public record Shipment(Lane lane, String address, List<OutboxRow> rows) {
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
