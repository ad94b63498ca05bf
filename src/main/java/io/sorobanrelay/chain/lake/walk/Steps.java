package io.sorobanrelay.chain.lake.walk;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The types, compiled for walking: a Mainnet ledger has some 80,000 numbers that must be read to find its end. Structs are dissolved,
 * and fields of a fixed size join the step after them. A step is a long, which holds the bytes to pass over first, an action, and
 * where in {@link #OPERANDS} that action's operands are.
 */
final class Steps {
    /** A union or an optional. Its operands are its lowest case, how many it spans, and a step for each, or 0 where it has none. */
    static final int CHOOSE = 1;
    /** A union of one case, as most are. It has the same operands, but the processor need not wait for the number to go on. */
    static final int EXPECT = 2;
    /** The first step of an item, and the step after the last. */
    static final int LIST = 3;
    /** The next step, as for a mark. */
    static final int BYTES = 4;

    static final int MARK = 5;
    /** Of an item, or of the whole value. */
    static final int END = 6;

    private static final Steps ALL = new Steps();
    /** A mark costs a step, so each of these has only those that it needs. */
    private static final long[] LEDGERS = IntStream.range(0, 4)
            .mapToLong(wanted -> ALL.compileLedger((wanted & 1) != 0, (wanted & 2) != 0))
            .toArray();

    static final long ADDRESS = ALL.compile(XdrType.named("SCAddress"), END);
    static final long EXECUTABLE = ALL.compile(XdrType.named("ContractExecutable"), END);
    static final long META_EXTENSION = ALL.compile(XdrType.named("LedgerCloseMetaExt"), END);
    static final long VALUE = ALL.compile(XdrType.named("SCVal"), END);
    static final long[] OPERANDS =
            ALL.operands.stream().mapToLong(Long::longValue).toArray();

    private final List<Long> operands = new ArrayList<>();
    private final List<XdrType> owners = new ArrayList<>();
    /** Recursive types end here. */
    private final Map<Followed, Long> known = new HashMap<>();

    private Predicate<XdrType.Mark> marks = any -> true;

    private record Followed(XdrType type, long next) {}

    private Steps() {}

    static long ledger(boolean storage, boolean calls) {
        return LEDGERS[(storage ? 1 : 0) + (calls ? 2 : 0)];
    }

    private long compileLedger(boolean storage, boolean calls) {
        known.clear();
        marks = mark -> mark.isFor(storage, calls);
        return compile(XdrType.named("LedgerCloseMeta"), END);
    }

    static int skip(long step) {
        return (int) (step >>> 32);
    }

    static int action(long step) {
        return (int) step & 7;
    }

    static int operands(long step) {
        return (int) step >>> 3;
    }

    static XdrType type(long step) {
        return ALL.owners.get(operands(step));
    }

    /** Gives the first step of a type that is followed by that one. */
    private long compile(XdrType type, long next) {
        Long step = known.get(new Followed(type, next));
        return step != null
                ? step
                : switch (type.kind) {
                    case FIXED -> next + ((long) type.number << 32);
                    case STRUCT -> {
                        long rest = next;
                        for (int i = type.parts.length - 1; i >= 0; i--) {
                            rest = compile(type.part(i), rest);
                        }
                        yield rest;
                    }
                    case UNION ->
                        add(
                                type,
                                next,
                                type.parts.length == 1 ? EXPECT : CHOOSE,
                                2 + type.parts.length,
                                () -> LongStream.concat(
                                        LongStream.of(type.number, type.parts.length),
                                        IntStream.range(0, type.parts.length)
                                                .mapToLong(
                                                        i -> type.parts[i] == null ? 0 : compile(type.part(i), next))));
                    case OPTIONAL ->
                        add(type, next, CHOOSE, 4, () -> LongStream.of(0, 2, next, compile(type.part(0), next)));
                    case LIST -> add(type, next, LIST, 2, () -> LongStream.of(compile(type.part(0), END), next));
                    case BYTES -> add(type, next, BYTES, 1, () -> LongStream.of(next));
                    case MARK -> marks.test(type.mark()) ? add(type, next, MARK, 1, () -> LongStream.of(next)) : next;
                };
    }

    private long add(XdrType type, long next, int action, int count, Supplier<LongStream> values) {
        int at = operands.size();
        long step = ((long) at << 3) | action;
        operands.addAll(Collections.nCopies(count, 0L));
        owners.addAll(Collections.nCopies(count, type));
        known.put(new Followed(type, next), step);
        long[] compiled = values.get().toArray();
        IntStream.range(0, count).forEach(i -> operands.set(at + i, compiled[i]));
        return step;
    }
}
