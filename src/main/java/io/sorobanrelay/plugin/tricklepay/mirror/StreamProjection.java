package io.sorobanrelay.plugin.tricklepay.mirror;

import io.micrometer.core.instrument.Counter;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.ops.Meters;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.WatchTable;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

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

    @Override
    public Outcome apply(Sql transaction, List<DecodedEvent> events) {
        StreamTable table = new StreamTable(transaction.dialect(), chain.contractId());
        List<StreamEvent> changes =
                events.stream().map(StreamEvent::of).filter(Objects::nonNull).toList();
        List<MirrorRow> rows = table.read(
                transaction,
                changes.stream().map(StreamEvent::streamId).distinct().toList());
        StreamFold fold = new StreamFold(rows, snapshots, changes);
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
                .forEach(result -> unapplied.put(result.event().decoded().raw(), result.reason()));
        return new Applied(
                table.save(fold.changed(), fold.changesParties()), unapplied, () -> count(events, fold, unapplied));
    }

    @Override
    public void gap(Sql transaction, String contractId) {
        transaction.write(WatchTable.askForWalk(contractId, false));
    }

    @Override
    public List<String> tables() {
        return List.of("streams");
    }

    private void count(List<DecodedEvent> events, StreamFold fold, Map<RawEvent, String> unapplied) {
        Map<StreamFold.Outcome, Map<String, Long>> counts = new EnumMap<>(StreamFold.Outcome.class);
        for (StreamFold.Result result : fold.results()) {
            counts.computeIfAbsent(result.outcome(), any -> new HashMap<>())
                    .merge(result.event().decoded().label(), 1L, Long::sum);
        }
        counts.forEach((outcome, kinds) ->
                kinds.forEach((kind, n) -> applied(meters, kind, outcome).increment((double) n)));
        events.stream()
                .filter(event ->
                        event.reading() instanceof DecodedEvent.Malformed || unapplied.containsKey(event.raw()))
                .forEach(event -> failed(meters, StreamEvent.KINDS.contains(event.label()) ? event.label() : "unknown")
                        .increment());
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
        return meters.registry().counter("tricklepay_indexer_events_applied", "kind", kind, "outcome", outcome);
    }

    private static Counter failed(Meters meters, String kind) {
        return meters.registry().counter("tricklepay_indexer_events_failed", "kind", kind);
    }
}
