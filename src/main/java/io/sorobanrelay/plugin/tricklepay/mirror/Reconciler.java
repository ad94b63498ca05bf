package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Walks every stream id on the chain, and repairs the rows that differ. It is safe beside ingest. */
public record Reconciler(Database database, ChainStreams chain) {
    /** @param mirrored null when the mirror lacks the stream */
    public record Difference(BigInteger id, @Nullable StreamState mirrored, StreamState onChain) {}

    /** @param unread by id, why a stream could not be compared */
    public record Batch(long next, List<Difference> differences, Map<BigInteger, String> unread) {}

    private StreamTable table() {
        return new StreamTable(database.dialect(), chain.contractId());
    }

    public long streamsOnChain() {
        return chain.count().streams();
    }

    /** Compares the next ids, from one on and below a count. */
    public Batch step(long from, long count, boolean repair) {
        long next = Math.min(count, from + ContractReader.MAX_KEYS);
        List<BigInteger> ids =
                LongStream.range(from, next).mapToObj(BigInteger::valueOf).toList();
        Map<BigInteger, Snapshot> snapshots = new TreeMap<>(chain.read(ids));
        if (!repair) {
            return compare(next, snapshots, table().read(database, ids), row -> {});
        }
        return database.transaction(sql -> {
            ControlTable.lock(sql);
            List<MirrorRow> repaired = new ArrayList<>();
            Map<BigInteger, StreamTable.Held> held = table().hold(sql, ids);
            Batch batch = compare(
                    next,
                    snapshots,
                    held.values().stream().map(StreamTable.Held::row).toList(),
                    repaired::add);
            table().save(repaired, held).forEach(sql::write);
            return batch;
        });
    }

    private static Batch compare(
            long next, Map<BigInteger, Snapshot> snapshots, List<MirrorRow> stored, Consumer<MirrorRow> repairs) {
        Map<BigInteger, MirrorRow> rows = stored.stream().collect(Collectors.toMap(MirrorRow::id, row -> row));
        Batch batch = new Batch(next, new ArrayList<>(), new TreeMap<>());
        snapshots.forEach((id, snapshot) -> {
            MirrorRow row = rows.get(id);
            if (snapshot instanceof Snapshot.Unreadable unreadable) {
                batch.unread().put(id, unreadable.reason());
            } else if (!(snapshot instanceof Snapshot.Found found)) {
                batch.unread().put(id, "the contract counts it, but does not have it");
            } else if (row != null && found.ledger() < row.updatedLedger()) {
                batch.unread().put(id, "the mirror is at a later ledger than the RPC's answer");
            } else if (row == null || !row.state().equals(found.state())) {
                batch.differences().add(new Difference(id, row == null ? null : row.state(), found.state()));
                repairs.accept(MirrorRow.of(id, found));
            }
        });
        return batch;
    }
}
