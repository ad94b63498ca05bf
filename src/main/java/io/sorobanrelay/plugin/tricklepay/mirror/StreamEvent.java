package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.projection.Projection;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event of the stream contract that changes a stream. */
public record StreamEvent(RawEvent raw, String kind, boolean malformed, BigInteger streamId, Change change)
        implements Projection.Input {
    public static final List<String> KINDS =
            List.of("created", "withdrawn", "cancelled", "topped_up", "recipient_transferred");

    /** Null for any other event. A malformed one counts if it still names its stream, so that the row is not left wrong. */
    public static @Nullable StreamEvent of(DecodedEvent event) {
        if (event.name() == null
                || !KINDS.contains(event.name())
                || !event.raw().inSuccessfulCall()
                || event.content() == null) {
            return null;
        }
        ScVal value = event.content().value();
        ScVal id = value instanceof ScVec list && !list.items().isEmpty()
                ? list.items().get(0)
                : null;
        if (value instanceof ScMap map) {
            id = map.get(map.get("id") == null ? "stream_id" : "id");
        }
        if (!(id instanceof ScInt number) || number.type() != IntType.U64) {
            return null;
        }
        Change change = event.reading() instanceof DecodedEvent.Matched matched
                ? change(
                        event.name(),
                        new StreamFields(matched.fields()::get),
                        event.raw().closedAt())
                : new Change.Untold();
        return new StreamEvent(
                event.raw(), event.name(), event.reading() instanceof DecodedEvent.Malformed, number.value(), change);
    }

    private static Change change(String kind, StreamFields fields, @Nullable Instant closedAt) {
        long at = closedAt == null ? -1 : closedAt.getEpochSecond();
        try {
            return switch (kind) {
                case "created" -> new Change.Created(fields.state(BigInteger.ZERO, false));
                case "withdrawn" -> new Change.Withdrawn(fields.number("amount"));
                case "cancelled" ->
                    at < 0
                            ? new Change.Untold()
                            : new Change.Cancelled(
                                    BigInteger.valueOf(at),
                                    fields.number("recipient_amount"),
                                    fields.number("sender_refund"));
                case "topped_up" ->
                    new Change.ToppedUp(
                            fields.number("added_amount"),
                            fields.number("new_total_amount"),
                            fields.number("new_end_time"));
                default -> new Change.Transferred(fields.address("new_recipient"));
            };
        } catch (StreamFields.Absent e) {
            return new Change.Untold();
        }
    }
}
