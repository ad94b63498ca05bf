package io.sorobanrelay.plugin.tricklepay.mirror;

import io.micrometer.core.instrument.Counter;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.platform.ops.Meters;
import io.sorobanrelay.platform.store.Sql;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the streams table equal to the contract's storage.
 *
 * @param snapshots the streams that an earlier try found it needed, as the chain then gave them
 */
public record StreamProjection(ChainStreams chain, Meters meters, Map<BigInteger, Snapshot> snapshots)
        implements Projection {
    @Override
    public boolean follows(String contractId) {
        return chain.contractId().equals(contractId);
    }

    /** One that is malformed and names no stream, which is only counted. */
    private record Stray(RawEvent raw, String kind) implements Input {}

    @Override
    public @Nullable Input read(DecodedEvent event) {
        StreamEvent change = StreamEvent.of(event);
        return change != null || !(event.reading() instanceof DecodedEvent.Malformed)
                ? change
                : new Stray(event.raw(), StreamEvent.KINDS.contains(event.label()) ? event.label() : "unknown");
    }

    @Override
    public Outcome apply(Sql transaction, List<Input> events) {
        StreamTable table = new StreamTable(transaction.dialect(), chain.contractId());
        List<StreamEvent> changes = events.stream()
                .filter(StreamEvent.class::isInstance)
                .map(StreamEvent.class::cast)
                .toList();
        Map<BigInteger, StreamTable.Held> held = table.hold(
                transaction,
                changes.stream().map(StreamEvent::streamId).distinct().sorted().toList());
        StreamFold fold =
                new StreamFold(held.values().stream().map(StreamTable.Held::row).toList(), snapshots, changes);
        if (!fold.wanted().isEmpty()) {
            return new Needs(() -> {
                Map<BigInteger, Snapshot> more = new HashMap<>(snapshots);
                more.putAll(chain.read(fold.wanted()));
                return new StreamProjection(chain, meters, more);
            });
        }
        Map<RawEvent, String> unapplied = new HashMap<>();
        fold.results().stream()
                .filter(result -> result.outcome() == StreamFold.Outcome.MISSING)
                .forEach(result -> unapplied.put(result.event().raw(), result.reason()));
        return new Applied(table.save(fold.changed(), held), unapplied, () -> count(events, fold));
    }

    @Override
    public void gap(Sql transaction, String contractId) {
        transaction.write(new MirrorTable(contractId).askForWalk(false));
    }

    @Override
    public void setAside(Sql transaction, String contractId, String label) {
        transaction.write(new StreamTable(transaction.dialect(), contractId).setAside(label));
        transaction.write(new MirrorTable(contractId).reset());
    }

    @Override
    public Optional<String> whyNotReady(Sql sql) {
        return !chain.contractId().isEmpty() && new MirrorTable(chain.contractId()).isIncomplete(sql)
                ? Optional.of("the mirror is reading its streams from the chain")
                : Optional.empty();
    }

    private void count(List<Input> events, StreamFold fold) {
        Map<StreamFold.Outcome, Map<String, Long>> counts = new EnumMap<>(StreamFold.Outcome.class);
        for (StreamFold.Result result : fold.results()) {
            counts.computeIfAbsent(result.outcome(), any -> new HashMap<>())
                    .merge(result.event().kind(), 1L, Long::sum);
            if (result.event().malformed() || result.outcome() == StreamFold.Outcome.MISSING) {
                failed(meters, result.event().kind()).increment();
            }
        }
        counts.forEach((outcome, kinds) ->
                kinds.forEach((kind, n) -> applied(meters, kind, outcome).increment((double) n)));
        for (Input event : events) {
            if (event instanceof Stray stray) {
                failed(meters, stray.kind()).increment();
            }
        }
    }

    /** A series that starts at zero lets an alert see its first increase. */
    public static void registerSeries(Meters meters) {
        for (String kind : List.of("created", "withdrawn", "cancelled")) {
            applied(meters, kind, StreamFold.Outcome.APPLIED);
            failed(meters, kind);
        }
    }

    private static Counter applied(Meters meters, String kind, StreamFold.Outcome result) {
        String outcome = result.name().toLowerCase(Locale.ROOT);
        return meters.counter(
                "tricklepay_indexer_events_applied",
                "Stream events given to the mirror, by what came of them",
                "kind",
                kind,
                "outcome",
                outcome);
    }

    private static Counter failed(Meters meters, String kind) {
        return meters.counter(
                "tricklepay_indexer_events_failed", "Stream events that could not be decoded or applied", "kind", kind);
    }
}
