package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.RawEvent;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Folds events into rows in memory, so that a page costs one write for each stream. It lives for one transaction. */
public final class StreamFold {
    /** The names are TricklePay's metric labels. */
    public enum Outcome {
        APPLIED,
        /** A snapshot already held it. */
        DUPLICATE,
        RECONCILED,
        /** Neither the event nor the chain gave the state. */
        MISSING
    }

    /** @param reason why the outcome is MISSING */
    public record Result(StreamEvent event, Outcome outcome, String reason) {}

    private final Map<BigInteger, MirrorRow> rows = new HashMap<>();
    private final Map<BigInteger, Snapshot> snapshots;
    private final Map<BigInteger, MirrorRow> changed = new HashMap<>();
    private final Set<BigInteger> wanted = new LinkedHashSet<>();
    private final List<Result> results = new ArrayList<>();

    public StreamFold(List<MirrorRow> stored, Map<BigInteger, Snapshot> snapshots, List<StreamEvent> events) {
        stored.forEach(row -> rows.put(row.id(), row));
        this.snapshots = snapshots;
        events.forEach(event -> results.add(apply(event)));
    }

    /** Streams to read from the chain. While there are any, nothing else here may be used. */
    public Set<BigInteger> wanted() {
        return wanted;
    }

    /** In id order, which is the table's. */
    public List<MirrorRow> changed() {
        return changed.values().stream()
                .sorted(Comparator.comparing(MirrorRow::id))
                .toList();
    }

    public List<Result> results() {
        return results;
    }

    private Result apply(StreamEvent event) {
        RawEvent raw = event.raw();
        MirrorRow row = rows.get(event.streamId());
        if (row != null && raw.ledger() <= row.completeThrough()) {
            return new Result(event, Outcome.DUPLICATE, "");
        }
        StreamState next =
                row != null && row.hasPassed(raw) ? null : event.change().applyTo(row == null ? null : row.state());
        if (next != null) {
            put(new MirrorRow(event.streamId(), next, row == null ? 0 : row.completeThrough(), raw.ledger(), raw.id()));
            return new Result(event, Outcome.APPLIED, "");
        }
        Snapshot snapshot = snapshots.get(event.streamId());
        long needed = Math.max(raw.ledger(), row == null ? 0 : row.updatedLedger());
        if (snapshot instanceof Snapshot.Found found && found.ledger() >= needed) {
            put(MirrorRow.of(event.streamId(), found));
            return new Result(event, Outcome.RECONCILED, "");
        }
        if (snapshot == null) {
            wanted.add(event.streamId());
        }
        return new Result(
                event,
                Outcome.MISSING,
                "stream " + event.streamId() + " must be read from the chain, but " + excuse(snapshot, needed));
    }

    private static String excuse(@Nullable Snapshot snapshot, long needed) {
        if (snapshot instanceof Snapshot.Unreadable unreadable) {
            return unreadable.reason();
        }
        return snapshot instanceof Snapshot.Missing missing && missing.ledger() >= needed
                ? "the contract does not have it"
                : "the RPC has not reached ledger " + needed;
    }

    private void put(MirrorRow row) {
        rows.put(row.id(), row);
        changed.put(row.id(), row);
    }
}
