package io.sorobanrelay.log;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventXdr;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.store.Row;
import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A row of the log: an event as one watch has it.
 *
 * @param seq 0 until it is stored
 * @param subject from {@link #subjectOf}
 * @param direction of a wallet's movement, by the list that it was stored with; otherwise empty
 */
public record StoredEvent(
        long watchId,
        long seq,
        RawEvent raw,
        @Nullable String name,
        @Nullable Long subject,
        String direction) {
    static final int SUBJECT_GROUPS = 256;

    public static StoredEvent of(long watchId, DecodedEvent event) {
        return new StoredEvent(watchId, 0, event.raw(), event.name(), subjectOf(event.subject()), event.direction());
    }

    static StoredEvent of(Row row, String contractId, byte[] xdr) {
        long ledger = row.number("ledger");
        String oddId = row.text("odd_id");
        EventId id = oddId.isEmpty() ? Place.id(ledger, row.number("place")) : EventId.parse(oddId);

        RawEvent raw = new RawEvent(
                contractId,
                oddId.isEmpty() ? String.valueOf(id) : oddId,
                id,
                ledger,
                row.instantOrNull("closed_at"),
                TxHash.text(row.bytes("tx")),
                row.flag("in_successful_call"),
                new EventXdr(xdr));
        return new StoredEvent(
                row.number("watch"),
                row.number("seq"),
                raw,
                row.textOrNull("name"),
                row.numberOrNull("subject"),
                row.text("direction"));
    }

    /**
     * A digest, since a subject is often an address, and the event has that already. Its last eight bits are the subject's group in
     * {@link PrunedEvents}. Java specifies that hash, so it is fit to store.
     */
    public static @Nullable Long subjectOf(@Nullable String subject) {
        return subject == null
                ? null
                : Long.valueOf((ByteBuffer.wrap(DigestUtils.sha256(subject)).getLong() & -SUBJECT_GROUPS)
                        | Math.floorMod(subject.hashCode(), SUBJECT_GROUPS));
    }

    public StoredEvent at(long position) {
        return new StoredEvent(watchId, position, raw, name, subject, direction);
    }

    public StoredEvent with(String otherDirection) {
        return new StoredEvent(watchId, seq, raw, name, subject, otherDirection);
    }

    public DecodedEvent decode(Schema schema) {
        DecodedEvent event = schema.decode(raw);
        return schema.wallets() == null ? event : event.with(direction);
    }

    public Place place() {
        return Place.of(raw);
    }

    String oddId() {
        EventId id = raw.id();
        return id != null && id.ledger() == raw.ledger() && id.toString().equals(raw.key()) ? "" : raw.key();
    }
}
