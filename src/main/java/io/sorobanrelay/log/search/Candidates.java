package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the search index says may match, a few ledgers at a time. Ledgers are counted in the direction of travel here, so
 * they are negative when the newest come first.
 */
final class Candidates {
    private static final int BLOCKS_IN_A_READ = 100;
    private static final int PARTS_IN_A_READ = 2000;
    private static final int TERMS_IN_A_READ = 50;
    private static final int MOST_SCATTERED = 150;

    private final Sql sql;
    private final int sign;
    private final long end;
    /** Of the segments whose row number n has the nth seq. */
    private final Map<Long, Long> firstSeqs = new HashMap<>();

    private final List<Long> scattered = new ArrayList<>();
    private final Deque<Block> unread;
    private final NavigableMap<Long, Set<Long>> seqsByLedger = new TreeMap<>();

    /** @param rows of its whole segment */
    private record Block(long segment, int number, long start, long end, BitSet rows) {
        BitSet own() {
            return rows.get(number * Segment.BLOCK, (number + 1) * Segment.BLOCK);
        }
    }

    /** @param through the last ledger that they cover whole; null if there are no others */
    record Seqs(List<Long> seqs, @Nullable Long through) {}

    /** @param terms an event must have one of each list, of which there is at least one */
    Candidates(Sql sql, List<List<Long>> terms, LedgerWindow ledgers, boolean ascending) {
        this.sql = sql;
        this.sign = ascending ? 1 : -1;
        this.end = ascending ? ledgers.latest() : -ledgers.oldest();
        Map<Long, BitSet> found = allOf(terms);
        if (found.values().stream().mapToInt(BitSet::cardinality).sum() <= MOST_SCATTERED) {
            firstSeqs.forEach((segment, first) -> Stream.ofNullable(found.remove(segment))
                    .flatMapToInt(BitSet::stream)
                    .forEach(row -> scattered.add(first + row)));
        }
        unread = new ArrayDeque<>(found.isEmpty() ? List.of() : blocks(found, ledgers, ascending));
    }

    /** Those that have some of the rows and lie in the ledgers, in the order of travel. */
    private List<Block> blocks(Map<Long, BitSet> found, LedgerWindow ledgers, boolean ascending) {
        List<Block> blocks = new ArrayList<>();
        for (Row row : sql.read(new Where()
                .oneOf(sql.dialect(), "id", found.keySet())
                .query("select id, bounds from search_segments", ""))) {
            BitSet rows = requireNonNull(found.get(row.number("id")));
            ByteBuffer bounds = ByteBuffer.wrap(row.bytes("bounds"));
            for (int at = rows.nextSetBit(0); at >= 0; at = rows.nextSetBit((at / Segment.BLOCK + 1) * Segment.BLOCK)) {
                int number = at / Segment.BLOCK;
                long first = Integer.toUnsignedLong(bounds.getInt(number * Long.BYTES));
                long last = Integer.toUnsignedLong(bounds.getInt(number * Long.BYTES + Integer.BYTES));
                if (last >= ledgers.oldest() && first <= ledgers.latest()) {
                    blocks.add(new Block(
                            row.number("id"), number, ascending ? first : -last, ascending ? last : -first, rows));
                }
            }
        }
        blocks.sort(Comparator.comparingLong(Block::start));
        return blocks;
    }

    /** By segment, the rows that have one term of each list. */
    private Map<Long, BitSet> allOf(List<List<Long>> terms) {
        Map<Long, BitSet> found = anyOf(terms.get(0));
        for (List<Long> others : terms.subList(1, terms.size())) {
            Map<Long, BitSet> also = found.isEmpty() ? Map.of() : anyOf(others);
            found.forEach((segment, rows) -> rows.and(requireNonNullElseGet(also.get(segment), () -> new BitSet(0))));
            found.values().removeIf(BitSet::isEmpty);
        }
        return found;
    }

    /** By segment. */
    private Map<Long, BitSet> anyOf(List<Long> terms) {
        Map<Long, BitSet> found = new HashMap<>();
        for (List<Long> some : Lists.batches(terms, TERMS_IN_A_READ)) {
            Map<Integer, List<Long>> byBucket = some.stream().collect(Collectors.groupingBy(Segment::bucket));
            // A read that is full may end within a segment, so the next one begins with that segment again.
            for (long from = 0; from >= 0; ) {
                List<Row> parts = sql.read(parts(some, from));
                parts.forEach(part -> requireNonNull(byBucket.get((int) part.number("part")))
                        .forEach(term -> addRows(found, part, term)));
                from = parts.size() < PARTS_IN_A_READ
                        ? -1
                        : parts.get(PARTS_IN_A_READ - 1).number("segment");
            }
        }
        return found;
    }

    /** The buckets that may have one of the terms, from this segment on. */
    private Query parts(List<Long> terms, long fromSegment) {
        String hasTerm = "(part = ? and " + sql.dialect().contains("data") + ")";
        return new Where()
                .ifAny("part", terms.stream().map(Segment::bucket).toList())
                .and("segment >= ?", fromSegment)
                .and(
                        "(" + String.join(" or ", Collections.nCopies(terms.size(), hasTerm)) + ")",
                        terms.stream()
                                .flatMap(term -> Stream.of(Segment.bucket(term), Segment.mark(term)))
                                .toArray())
                .query(
                        "select part, segment, data, (select first_seq from search_segments where id = segment and in_order) as first_seq from search_parts",
                        "order by segment limit " + PARTS_IN_A_READ);
    }

    private void addRows(Map<Long, BitSet> found, Row part, long term) {
        BitSet rows = Segment.rows(part.bytes("data"), term);
        if (!rows.isEmpty()) {
            Optional.ofNullable(part.numberOrNull("first_seq"))
                    .ifPresent(first -> firstSeqs.put(part.number("segment"), first));
            found.computeIfAbsent(part.number("segment"), any -> new BitSet(0)).or(rows);
        }
    }

    /** The seqs of a few rows in any ledgers, which {@link #from} leaves out. Reading them all costs less than finding out their order. */
    List<Long> scattered() {
        return scattered;
    }

    void add(long ledger, long seq) {
        if (sign * ledger <= end) {
            seqsByLedger.computeIfAbsent(sign * ledger, any -> new HashSet<>()).add(seq);
        }
    }

    /** All of that ledger, and then whole ledgers until there are about as many again as are wanted. */
    Seqs from(long ledger, int wanted) {
        long start = sign * ledger;
        while (true) {
            seqsByLedger.headMap(start).clear();
            List<Long> seqs = new ArrayList<>();
            int beyond = 0;
            for (var known : seqsByLedger
                    .headMap(
                            unread.isEmpty() ? Long.MAX_VALUE : unread.element().start())
                    .entrySet()) {
                seqs.addAll(known.getValue());
                beyond += known.getKey() == start ? 0 : known.getValue().size();
                if (beyond >= wanted) {
                    return new Seqs(seqs, sign * known.getKey());
                }
            }
            if (unread.isEmpty()) {
                return new Seqs(seqs, null);
            }
            read(start, wanted);
        }
    }

    private void read(long start, int wanted) {
        Map<Long, Block> blocks = new HashMap<>();
        for (int rows = 0; rows < 2 * wanted && blocks.size() < BLOCKS_IN_A_READ && !unread.isEmpty(); ) {
            Block block = unread.remove();
            if (block.end() >= start) {
                blocks.put(block.segment() << 16 | (Segment.BUCKETS + block.number()), block);
                rows += block.own().cardinality();
            }
        }
        if (blocks.isEmpty()) {
            return;
        }
        // One statement for any number of blocks, which the database then plans only once.
        String keys = sql.dialect() == Dialect.SQLITE ? "json_each(?)" : "unnest(cast(? as bigint[])) wanted (value)";
        Query select = Query.of(
                "select value, (select data from search_parts where part = value & 65535 and segment = value >> 16) as data from "
                        + keys,
                sql.dialect().list(blocks.keySet()));
        for (Row part : sql.read(select)) {
            // Retention can have emptied its segment meanwhile.
            if (part.columns().get("data") == null) {
                continue;
            }
            ByteBuffer data = ByteBuffer.wrap(part.bytes("data"));
            requireNonNull(blocks.get(part.number("value"))).own().stream()
                    .map(row -> row * Segment.ROW_BYTES)
                    .forEach(at -> add(Integer.toUnsignedLong(data.getInt(at)), data.getLong(at + Integer.BYTES)));
        }
    }
}
