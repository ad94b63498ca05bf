package io.sorobanrelay.chain.lake;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.walk.BatchInput;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.lake.walk.LedgerWalker;
import io.sorobanrelay.chain.lake.walk.Sieve;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads the events of some ledgers from a lake, a file at a time. It is for one thread, and one range after another. */
public final class LakeReader implements AutoCloseable {
    /** Of events, after which a file of many ledgers is given in several parts. */
    private static final int PART_BYTES = 1 << 20;

    private final LakeLayout layout;
    private final Prefetcher prefetcher;
    private final Network network;
    private final Unpacker file = new Unpacker();
    private final BatchInput in = new BatchInput(file);
    private @Nullable Unpacker checker;
    private Ranges wanted = Ranges.NONE;
    private Sieve sieve = Sieve.CLOSED;
    private List<Long> batches = List.of();
    private int opened;

    private @Nullable Batch open;

    /**
     * All that is wanted of some whole ledgers, in chain order.
     *
     * @param untraced the last of them that lacks the diagnostics which show nested calls, or 0
     */
    public record Part(Ranges ledgers, List<RawEvent> events, long untraced) {}

    private static final class Batch {
        final LakeFiles.Fetched file;
        final long last;
        long next;
        boolean checked;

        /** What stopped the walk at {@code next}, kept until the ledgers before that one have been given. */
        @Nullable
        LakeException unknown;

        Batch(LakeFiles.Fetched file, long first, long last) {
            this.file = file;
            this.next = first;
            this.last = last;
        }
    }

    public LakeReader(Lake lake, LakeLayout layout) {
        this.layout = layout;
        this.network = lake.network;
        this.prefetcher = new Prefetcher(lake);
    }

    /** In place of whatever was left to read. */
    public void begin(Ranges ledgers, Selection selection) {
        wanted = ledgers;
        sieve = Sieve.of(selection, network);
        // Ledger 1 has no file and no events, and goes with the next.
        batches = (ledgers.contains(1) ? ledgers.plus(Ranges.of(1, LakeLayout.FIRST_LEDGER)) : ledgers)
                .from(LakeLayout.FIRST_LEDGER).all().stream()
                        .flatMap(range -> LongStream.iterate(
                                        layout.batchOf(range.from()),
                                        batch -> batch <= range.to(),
                                        batch -> batch + layout.ledgersPerBatch())
                                .boxed())
                        .distinct()
                        .toList();
        opened = 0;
        prefetcher.keepOnly(batches);
        end();
    }

    public boolean hasNext() {
        return open != null || opened < batches.size();
    }

    /** @throws LakeException if the file cannot be read. The next call goes on with the one after it */
    public Part next() {
        return next(this::read);
    }

    /**
     * A ledger's hash as its header has it, in hex. It takes the place of whatever was left to read.
     *
     * @throws LakeException if the file cannot be read as far as that
     */
    public String hashOf(long ledger) {
        begin(Ranges.of(ledger, ledger), Selection.NOTHING);
        return next(batch -> {
            for (; batch.next < ledger; batch.next++) {
                LedgerWalker.walk(in, batch.next, Sieve.CLOSED);
            }
            String hash = LedgerWalker.hash(in);
            check(batch);
            end();
            return hash;
        });
    }

    private <T> T next(Function<Batch, T> reading) {
        Batch batch = open != null ? open : fetch();
        try {
            if (open == null) {
                open = batch;
                readHead(batch);
            }
            return reading.apply(batch);
        } catch (LakeException e) {
            end();
            String why = batch.file.name() + " cannot be read at ledger " + Math.min(batch.next, batch.last) + ": "
                    + e.getMessage();
            // XDR has no lengths to skip by, so the ledgers after it in the file cannot be found either.
            throw e.kind() == LakeException.Kind.NEWER
                    ? LakeException.newer(why, Ranges.of(batch.next, batch.last))
                    : LakeException.damaged(why);
        }
    }

    private Batch fetch() {
        List<Long> coming = batches.subList(opened++, batches.size());
        long batch = coming.get(0);
        return new Batch(
                prefetcher.first(layout, coming), Math.max(batch, LakeLayout.FIRST_LEDGER), layout.lastOf(batch));
    }

    private void readHead(Batch batch) {
        file.open(batch.file.content());
        in.rewind();
        long first = Integer.toUnsignedLong(in.int32());
        long last = Integer.toUnsignedLong(in.int32());
        long count = Integer.toUnsignedLong(in.int32());
        if (first != batch.next || last != batch.last || count != last - first + 1) {
            throw LakeException.damaged(
                    "it says that it holds " + Text.count(count, "ledger") + ", from " + first + " to " + last);
        }
    }

    private Part read(Batch batch) {
        if (batch.unknown != null) {
            throw batch.unknown;
        }
        long first = batch.next;
        List<RawEvent> events = new ArrayList<>();
        long untraced = 0;
        try {
            for (long bytes = 0; batch.next <= batch.last && bytes < PART_BYTES; batch.next++) {
                LedgerWalker.Walked more =
                        LedgerWalker.walk(in, batch.next, wanted.contains(batch.next) ? sieve : Sieve.CLOSED);
                bytes += more.events().stream().mapToLong(RawEvent::bytes).sum();
                events.addAll(more.events());
                untraced = more.untraced() ? batch.next : untraced;
            }
        } catch (LakeException e) {
            if (e.kind() != LakeException.Kind.NEWER) {
                throw e;
            }
            // Damage can look like an unknown case. The checksum, which is read below, tells them apart.
            batch.unknown = e;
        }
        if (batch.next > batch.last) {
            in.requireEnd();
            end();
        } else {
            check(batch);
        }
        return new Part(wanted.within(first == LakeLayout.FIRST_LEDGER ? 1 : first, batch.next - 1), events, untraced);
    }

    /** Reads on to the checksum, so that a part can be given before the file ends. */
    private void check(Batch batch) {
        if (batch.checked) {
            return;
        }
        if (checker == null) {
            checker = new Unpacker();
        }
        checker.open(batch.file.content());
        checker.drain();
        checker.release();
        batch.checked = true;
    }

    private void end() {
        open = null;
        file.release();
    }

    @Override
    public void close() {
        file.close();
        if (checker != null) {
            checker.close();
        }
    }
}
