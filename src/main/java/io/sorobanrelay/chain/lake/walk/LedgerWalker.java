package io.sorobanrelay.chain.lake.walk;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.observed.Xdr;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks one ledger's XDR, which has no lengths to skip by, and builds the events that a sieve admits. They have the ids that the
 * RPC gives them.
 */
public final class LedgerWalker implements Window {
    /** Of lists. The network refuses a transaction long before this. */
    static final int MAX_DEPTH = 1000;

    static final int MAX_EVENT_BYTES = 16 << 20;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final int DIAGNOSTIC = 2;

    // Where an event is. The first three are the cases of TransactionEventStage.
    private static final int BEFORE_ALL = 0;
    private static final int AFTER_ONE = 1;
    private static final int AFTER_ALL = 2;
    private static final int IN_AN_OPERATION = 3;

    private static final long LAST_SECOND = 1L << 40;

    private final BatchInput in;
    private final ByteBuffer xdr;
    private final Sieve sieve;
    private final long ledger;
    private final List<RawEvent> events = new ArrayList<>();
    private final byte[] hash = new byte[32];
    /** For each list that is open, its operands and how many items it has left. The upper half is for going over an event again. */
    private final int[] lists = new int[2 * MAX_DEPTH];

    private final int[] left = new int[2 * MAX_DEPTH];

    private final @Nullable StateWalker state;

    private long eventBytes;
    private Instant closedAt = Instant.EPOCH;
    private boolean succeeded;
    private int transaction;
    private int operation;
    private int stage = IN_AN_OPERATION;
    /** How many events each stage has had, within what it counts them in. */
    private final long[] counts = new long[IN_AN_OPERATION + 1];

    private LedgerWalker(BatchInput in, long ledger, Sieve sieve) {
        this.in = in;
        this.xdr = in.window();
        this.ledger = ledger;
        this.sieve = sieve;
        this.state = sieve.state.storage() || sieve.state.calls()
                ? new StateWalker(in, this, ledger, sieve, this::add)
                : null;
    }

    /**
     * @param events in chain order
     * @param untraced whether calls were wanted, and the ledger lacks the diagnostics that show nested ones
     */
    public record Walked(List<RawEvent> events, Instant closedAt, boolean untraced) {}

    /** @throws LakeException unless the XDR is this ledger's, and nothing more */
    public static Walked walk(ReadableByteChannel xdr, long ledger, Sieve sieve) {
        BatchInput in = new BatchInput(xdr);
        Walked walked = walk(in, ledger, sieve);
        in.requireEnd();
        return walked;
    }

    /** The ledger that comes next, which must be this one. */
    public static Walked walk(BatchInput in, long ledger, Sieve sieve) {
        LedgerWalker walker = new LedgerWalker(in, ledger, sieve);
        in.beginLedger();
        in.moveTo(walker.walk(Steps.ledger(sieve.state.storage(), sieve.state.calls()), in.position(), 0));
        boolean untraced = walker.state != null && walker.state.finish();
        walker.events.sort(Comparator.comparing(event -> requireNonNull(event.id())));
        return new Walked(walker.events, walker.closedAt, untraced);
    }

    /** The hash of the ledger that comes next, in hex. It precedes the header, so a later protocol's can be read too. */
    public static String hash(BatchInput in) {
        int version = in.int32();
        if (version < 0 || version > 2) {
            throw unknown("LedgerCloseMeta", version);
        }
        LedgerWalker walker = new LedgerWalker(in, 0, Sieve.OPEN);
        int at = version == 0 ? in.position() : walker.walk(Steps.META_EXTENSION, in.position(), 0);
        in.window().get(in.have(at, walker.hash.length), walker.hash);
        return HexFormat.of().formatHex(walker.hash);
    }

    /** Takes and gives a place in the window, which moves as it is refilled. */
    @SuppressWarnings("ByteBufferBackingArray") // The window is a whole array.
    private int walk(long first, int from, int bottom) {
        long[] operands = Steps.OPERANDS;
        byte[] bytes = xdr.array();
        long step = first;
        int at = from;
        int open = bottom;
        int last = in.end() - 4;
        while (true) {
            at += Steps.skip(step);
            int action = Steps.action(step);
            int own = Steps.operands(step);
            if (at > last) {
                at = in.have(at, action < Steps.MARK ? 4 : 0);
                last = in.end() - 4;
            }
            if (action == Steps.CHOOSE) {
                long index = int32(bytes, at) - operands[own];
                long chosen = index >= 0 && index < operands[own + 1] ? operands[own + 2 + (int) index] : 0;
                if (chosen == 0) {
                    throw unknown(Steps.type(step).name, int32(bytes, at));
                }
                at += 4;
                step = chosen;
            } else if (action == Steps.EXPECT) {
                if (int32(bytes, at) != operands[own]) {
                    throw unknown(Steps.type(step).name, int32(bytes, at));
                }
                at += 4;
                step = operands[own + 2];
            } else if (action == Steps.END) {
                if (open == bottom) {
                    return at;
                }
                step = --left[open - 1] != 0 ? operands[lists[open - 1]] : operands[lists[--open] + 1];
            } else if (action == Steps.LIST) {
                int count = int32(bytes, at);
                at += 4;
                if (count == 0) {
                    step = operands[own + 1];
                } else if (open - bottom == MAX_DEPTH) {
                    throw LakeException.damaged("a value is nested more than " + MAX_DEPTH + " deep");
                } else {
                    lists[open] = own;
                    left[open++] = count;
                    step = operands[own];
                }
            } else {
                at = action == Steps.BYTES
                        ? in.have(at + ((Integer.toUnsignedLong(int32(bytes, at)) + 7) & ~3L), 0)
                        : look(Steps.type(step).mark(), at);
                last = in.end() - 4;
                step = operands[own];
            }
        }
    }

    /** As {@code xdr.getInt}, with fewer checks. */
    private static int int32(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    private static LakeException unknown(String type, int value) {
        return new LakeException(
                LakeException.Kind.NEWER,
                type + " has the case " + value
                        + ", which this release does not know. It is of a newer protocol: upgrade the relay");
    }

    private int look(XdrType.Mark mark, int from) {
        int at = in.have(
                from,
                mark == XdrType.Mark.TRANSACTION
                        ? hash.length
                        : mark == XdrType.Mark.CHANGE ? StorageChanges.HEAD_BYTES : 8);
        switch (mark) {
            case LEDGER -> {
                long found = Integer.toUnsignedLong(xdr.getInt(at));
                if (found != ledger) {
                    throw LakeException.damaged("its header is that of ledger " + found);
                }
            }
            case TIME -> {
                long seconds = xdr.getLong(at);
                if (seconds < 0 || seconds > LAST_SECOND) {
                    throw LakeException.damaged("its close time is " + Long.toUnsignedString(seconds));
                }
                closedAt = Instant.ofEpochSecond(seconds);
            }
            case TRANSACTION -> {
                xdr.get(at, hash);
                transaction++;
                operation = -1;
                stage = IN_AN_OPERATION;
                counts[IN_AN_OPERATION] = 0;
                counts[AFTER_ONE] = 0;
            }
            case OUTCOME -> {
                int code = xdr.getInt(at);
                // 1 is a fee bump whose inner transaction succeeded.
                succeeded = code == 0 || code == 1;
                if (state != null) {
                    state.begin(new StateWalker.Transaction(countable(), hash.clone(), closedAt, succeeded));
                }
            }
            case OPERATION -> {
                operation++;
                counts[IN_AN_OPERATION] = 0;
            }
            case STAGE -> {
                int value = xdr.getInt(at);
                if (value < 0 || value >= IN_AN_OPERATION) {
                    throw unknown("TransactionEventStage", value);
                }
                stage = value;
            }
            case EVENT -> in.pin(at);
            case EMITTED -> emitted(in.unpin());
            default -> requireNonNull(state).look(mark, at, Math.max(0, operation));
        }
        return at;
    }

    /** It has just been walked, so it is sound: an extension, perhaps a contract, a type, a version, the topics and the value. */
    private void emitted(int start) {
        long index = counts[stage]++;
        int contract = start + 8;
        if (xdr.getInt(start + 4) == 1 && xdr.getInt(contract + 32) != DIAGNOSTIC) {
            int topics = xdr.getInt(contract + 40);
            if (sieve.admitsContract(xdr, contract) || (sieve.hasWallets() && namesAWallet(contract + 44, topics))) {
                build(contract, topics, index);
            }
        }
    }

    /** As the first or the second party, which follow its name. */
    private boolean namesAWallet(int firstTopic, int topics) {
        int at = firstTopic;
        for (int i = 1; i < Math.min(topics, 3); i++) {
            at = walk(Steps.VALUE, at, MAX_DEPTH);
            if (sieve.admitsParty(xdr, at)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public int int32(int at) {
        return xdr.getInt(at);
    }

    @Override
    public int end(long type, int at) {
        return walk(type, at, MAX_DEPTH);
    }

    @Override
    public Xdr copy(int from, int to) {
        byte[] bytes = new byte[to - from];
        xdr.get(from, bytes);
        return Xdr.of(bytes);
    }

    @Override
    public boolean admits(int at) {
        return sieve.admitsContract(xdr, at);
    }

    /** The number of the transaction. */
    private int countable() {
        if (transaction >= EventId.AFTER_ALL_TRANSACTIONS || operation >= EventId.AFTER_THE_OPERATIONS) {
            throw LakeException.damaged("it has more transactions or operations than an event's id can count");
        }
        return transaction;
    }

    private void build(int contract, int topicCount, long index) {
        countable();
        EventId id = switch (stage) {
            case BEFORE_ALL -> EventId.of(ledger, EventId.BEFORE_ALL_TRANSACTIONS, 0, index);
            case AFTER_ONE -> EventId.of(ledger, transaction, EventId.AFTER_THE_OPERATIONS, index);
            case AFTER_ALL -> EventId.of(ledger, EventId.AFTER_ALL_TRANSACTIONS, 0, index);
            // Meta v3 keeps its one operation's events apart from it.
            default -> EventId.of(ledger, transaction, Math.max(0, operation), index);
        };
        List<String> values =
                values(contract + 44, topicCount + 1L).stream().map(Xdr::base64).toList();
        RawEvent event = new RawEvent(
                Window.contractId(copy(contract, contract + 32)),
                id.toString(),
                id,
                ledger,
                closedAt,
                HexFormat.of().formatHex(hash),
                succeeded,
                List.copyOf(values.subList(0, topicCount)),
                values.get(topicCount));
        // A topic takes far more memory than its few characters.
        eventBytes += 48L * topicCount;
        add(event);
    }

    private void add(RawEvent event) {
        events.add(event);
        eventBytes += event.bytes();
        if (eventBytes > MAX_EVENT_BYTES) {
            throw LakeException.damaged("its wanted events are over the limit of " + (MAX_EVENT_BYTES >> 20) + " MiB");
        }
    }
}
