package io.sorobanrelay.alert.firing;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An alert's row, as a page changes it. The columns are explained in the migration. */
final class AlertState {
    /** Of {@link #resumed}. */
    static final long NOT_YET = -1;

    long id;
    long clock;

    @Nullable
    EventId readThrough;

    long started;
    long heard;
    long since;
    boolean pending;
    long resumed;
    boolean missing;
    long fired;

    @Nullable
    Long firedAt;

    @Nullable
    Long firedLedger;

    @Nullable
    String firedEvent;

    static AlertState of(Row row) {
        AlertState state = new AlertState();
        state.id = row.number("id");
        state.clock = row.number("clock");
        state.readThrough = EventId.parse(row.textOrNull("read_through"));
        state.started = row.number("started");
        state.heard = row.number("heard");
        state.since = row.number("since");
        state.pending = row.flag("pending");
        state.resumed = row.number("resumed");
        state.missing = row.flag("missing");
        state.fired = row.number("fired");
        state.firedAt = row.numberOrNull("fired_at");
        state.firedLedger = row.numberOrNull("fired_ledger");
        state.firedEvent = row.textOrNull("fired_event");
        return state;
    }

    Query save() {
        return Query.of(
                """
                update alert_states set clock = ?, read_through = ?, started = ?, heard = ?, since = ?, pending = ?, resumed = ?,
                missing = ?, fired = ?, fired_at = cast(? as bigint), fired_ledger = cast(? as bigint),
                fired_event = cast(? as text) where id = ?""",
                clock,
                Objects.toString(readThrough, null),
                started,
                heard,
                since,
                pending,
                resumed,
                missing,
                fired,
                firedAt,
                firedLedger,
                firedEvent,
                id);
    }
}
