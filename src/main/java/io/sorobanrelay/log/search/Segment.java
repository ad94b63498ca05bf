package io.sorobanrelay.log.search;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The search index of some thousands of rows, written once. Its rows are numbered in ledger order, and each term has the set of
 * those that have it, so any combination of filters is an intersection of small sets, however busy each is.
 *
 * <p>It is stored in parts. The first {@link #BUCKETS} hold the terms, by their top ten bits: each as its other 32 bits, a
 * 16-bit length, and then that many 16-bit numbers, or if the length is negative that many bytes of a bitmap. The rest hold
 * {@link #BLOCK} rows each, as a 32-bit ledger and a 64-bit seq. {@code bounds} has the first and last ledger of each block.
 */
final class Segment {
    static final int BUCKETS = 1024;

    /** SQLite gives a part of over a thousand bytes a page of its own. */
    static final int BLOCK = 80;

    static final int ROW_BYTES = Integer.BYTES + Long.BYTES;

    private final List<Entry> entries = new ArrayList<>();
    private int terms;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(long ledger, long seq, long[] terms) {}

    /** It takes fewer than 65,536. */
    void add(Entry row) {
        entries.add(row);
        terms += row.terms().length;
    }

    int terms() {
        return terms;
    }

    int size() {
        return entries.size();
    }

    /** Those of one block. */
    static Stream<Long> seqs(byte[] block) {
        return IntStream.range(0, block.length / ROW_BYTES)
                .mapToObj(row -> ByteBuffer.wrap(block).getLong(row * ROW_BYTES + Integer.BYTES));
    }

    static int bucket(long term) {
        return (int) (term >>> Integer.SIZE);
    }

    /** Does the work, and gives what then only has to write. It has every row in this range of seq. */
    Consumer<Sql> sealed(long firstSeq, long lastSeq) {
        if (entries.isEmpty()) {
            return transaction -> {};
        }
        entries.sort(Comparator.comparingLong(Entry::ledger));
        boolean inOrder = IntStream.range(0, entries.size())
                .allMatch(row -> entries.get(row).seq() == firstSeq + row);
        Map<Integer, byte[]> parts = buckets();
        int blocks = (entries.size() + BLOCK - 1) / BLOCK;
        ByteBuffer bounds = ByteBuffer.allocate(blocks * 2 * Integer.BYTES);
        for (int block = 0; block < blocks; block++) {
            List<Entry> rows = entries.subList(block * BLOCK, Math.min(entries.size(), (block + 1) * BLOCK));
            ByteBuffer data = ByteBuffer.allocate(rows.size() * ROW_BYTES);
            rows.forEach(row -> data.putInt((int) row.ledger()).putLong(row.seq()));
            parts.put(BUCKETS + block, data.array());
            bounds.putInt((int) rows.get(0).ledger())
                    .putInt((int) rows.get(rows.size() - 1).ledger());
        }

        return transaction -> {
            long id = transaction
                    .write(Query.of(
                            "insert into search_segments (first_seq, last_seq, size, in_order, bounds) values (?, ?, ?, ?, ?) returning id",
                            firstSeq,
                            lastSeq,
                            entries.size(),
                            inOrder,
                            bounds.array()))
                    .get(0)
                    .number("id");
            transaction.write(new BulkWrite<Map.Entry<Integer, byte[]>>("search_parts")
                    .column("part", "integer", Map.Entry::getKey)
                    .column("segment", "bigint", part -> id)
                    .column("data", "bytea", Map.Entry::getValue)
                    .fresh(transaction.dialect(), List.copyOf(parts.entrySet())));
        };
    }

    private Map<Integer, byte[]> buckets() {
        long[] pairs = new long[terms];
        int filled = 0;
        for (int row = 0; row < entries.size(); row++) {
            for (long term : entries.get(row).terms()) {
                pairs[filled++] = term << Short.SIZE | row;
            }
        }
        Arrays.sort(pairs);
        Map<Integer, byte[]> buckets = new TreeMap<>();
        ByteBuffer out = ByteBuffer.allocate(terms * Long.BYTES);
        for (int from = 0, to = 0; from < pairs.length; from = to) {
            long term = pairs[from] >>> Short.SIZE;
            while (to < pairs.length && pairs[to] >>> Short.SIZE == term) {
                to++;
            }
            out.putInt((int) term);
            if ((to - from) * Short.SIZE > entries.size() + Byte.SIZE) {
                BitSet rows = new BitSet();
                Arrays.stream(pairs, from, to).forEach(pair -> rows.set((char) pair));
                byte[] bitmap = rows.toByteArray();
                out.putShort((short) -bitmap.length).put(bitmap);
            } else {
                out.putShort((short) (to - from));
                for (int i = from; i < to; i++) {
                    out.putChar((char) pairs[i]);
                }
            }
            if (to == pairs.length || bucket(pairs[to] >>> Short.SIZE) != bucket(term)) {
                buckets.put(bucket(term), Arrays.copyOf(out.array(), out.position()));
                out.clear();
            }
        }
        return buckets;
    }

    /** Bytes that a term's bucket has if the term is in it. */
    static byte[] mark(long term) {
        return ByteBuffer.allocate(Integer.BYTES).putInt((int) term).array();
    }

    /** The rows that have a term, from the term's bucket. */
    static BitSet rows(byte[] bucket, long term) {
        BitSet rows = new BitSet(0);
        for (ByteBuffer in = ByteBuffer.wrap(bucket); in.hasRemaining(); ) {
            boolean wanted = in.getInt() == (int) term;
            int length = in.getShort();
            int bytes = length < 0 ? -length : length * Short.BYTES;
            if (wanted && length < 0) {
                return BitSet.valueOf(in.limit(in.position() + bytes));
            }
            for (int i = 0; wanted && i < length; i++) {
                rows.set(in.getChar(in.position() + i * Short.BYTES));
            }
            in.position(in.position() + bytes);
        }
        return rows;
    }
}
