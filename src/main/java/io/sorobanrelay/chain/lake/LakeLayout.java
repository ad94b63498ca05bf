package io.sorobanrelay.chain.lake;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** How a lake divides its ledgers among files, and names them. */
public record LakeLayout(int ledgersPerBatch, int batchesPerPartition) {
    /** The network's first ledger has no file. */
    public static final long FIRST_LEDGER = 2;

    static final int MAX_LEDGERS_PER_BATCH = 10_000;

    /** The multiple at which a ledger's batch begins. */
    public long batchOf(long ledger) {
        return ledger - ledger % ledgersPerBatch;
    }

    long lastOf(long batch) {
        return batch + ledgersPerBatch - 1;
    }

    /**
     * Every name that the file may have. Older lakes have a longer ending, and the oldest batch is named either for its
     * multiple or for its first ledger.
     */
    List<String> names(long batch) {
        long span = (long) ledgersPerBatch * batchesPerPartition;
        long partition = batch - batch % span;
        String folder = batchesPerPartition == 1 ? "" : name(partition, partition + span - 1) + "/";
        return LongStream.of(batch, Math.max(batch, FIRST_LEDGER))
                .distinct()
                .mapToObj(first -> folder + name(first, lastOf(batch)) + ".xdr.zst")
                .flatMap(name -> Stream.of(name, name + "d"))
                .toList();
    }

    private String name(long first, long last) {
        return HexFormat.of().withUpperCase().toHexDigits(~(int) first) + "--" + first
                + (first == last && ledgersPerBatch == 1 ? "" : "-" + last);
    }
}
