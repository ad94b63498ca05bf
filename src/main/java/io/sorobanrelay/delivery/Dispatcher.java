package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import java.util.List;
import java.util.Map;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** The steps of a lane's run: load, send and record. routes/delivery.yaml calls them. */
public final class Dispatcher {
    public boolean hasTurn(@ExchangeProperty("lane") Lane lane) {
        return lane.hasTurn(lane.ops.moment());
    }

    public @Nullable Parcel load(@ExchangeProperty("lane") Lane lane) {
        lane.beginTurn(lane.ops.moment());
        Parcel next = lane.next();
        lane.justSent = null;
        lane.sendingSince = next == null ? null : lane.ops.moment();
        return next;
    }

    public void send(Parcel parcel) {
        parcel.destination().sender().send(parcel);
    }

    public void delivered(@ExchangeProperty("lane") Lane lane, @ExchangeProperty("parcel") Parcel parcel) {
        lane.sendingSince = null;
        lane.justSent = parcel;
        lane.wake();
        lane.delivered(parcel);
    }

    public void failed(
            @ExchangeProperty("lane") Lane lane, @ExchangeProperty("parcel") Parcel parcel, Exception thrown) {
        lane.wake();
        lane.failed(parcel, thrown);
    }

    public boolean hasUnrecorded(@ExchangeProperty("lane") Lane lane) {
        return lane.hasUnrecorded();
    }

    public Query unrecorded(@ExchangeProperty("lane") Lane lane) {
        return lane.unrecorded.element();
    }

    /** @param answer the rows that the statement returned, or the statement itself if it is one that returns none */
    @SuppressWarnings("unchecked") // The jdbc: step gives its rows as maps.
    public void recorded(@ExchangeProperty("lane") Lane lane, @Body Object answer) {
        lane.unrecorded.remove();
        lane.recorded(answer instanceof List<?> rows ? Row.all((List<Map<String, Object>>) rows) : null);
    }

    public void storeFailed(@ExchangeProperty("lane") Lane lane, Exception thrown) {
        lane.storeFailed(thrown);
    }
}
