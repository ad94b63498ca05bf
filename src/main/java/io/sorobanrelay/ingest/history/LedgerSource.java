package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.LakeLayout;
import io.sorobanrelay.chain.lake.LakeReader;
import io.sorobanrelay.chain.rpc.EventQuery;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Ranges;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Gives the events of some ledgers in chain order, a part at a time. It is for one thread. */
sealed interface LedgerSource {
    /** How many stretches are worth claiming at once. */
    int stretches();

    void begin(Ranges ledgers, Selection selection);

    boolean hasNext();

    /** A part can end in the middle of a ledger's events. */
    LakeReader.Part next();

    default void close() {}

    default boolean isOfHistoryUrl() {
        return true;
    }

    /** A {@link LakeException} of one file lets it go on with the next. */
    record OfLake(LakeReader reader, LakeLayout layout) implements LedgerSource {
        /** A file that two readers share is fetched by both, so each takes several. */
        @Override
        public int stretches() {
            return Math.max(1, 4 * layout.ledgersPerBatch() / StretchTable.LEDGERS);
        }

        @Override
        public void begin(Ranges ledgers, Selection selection) {
            reader.begin(ledgers, selection);
        }

        @Override
        public boolean hasNext() {
            return reader.hasNext();
        }

        @Override
        public LakeReader.Part next() {
            return reader.next();
        }

        @Override
        public void close() {
            reader.close();
        }
    }

    /** It passes over the ledgers that the RPC turns out to have dropped, and raises the floor, which leaves them to a lake. */
    final class OfRpc implements LedgerSource {
        private static final List<String> READER = List.of("history");
        /** A floor this little above the known one is the same node's, which has dropped a few more ledgers since. */
        private static final int DRIFT = 200;

        private final Pages pages;
        /** Null for an RPC that HISTORY_URL names, which serves old ledgers only through getLedgers. */
        private final @Nullable AtomicLong floor;

        private Ranges left = Ranges.NONE;
        private Selection selection = Selection.NOTHING;
        private Position position = new Position.FromLedger(1);
        private int refusals;
        private int lead;

        OfRpc(Pages pages, @Nullable AtomicLong floor) {
            this.pages = pages;
            this.floor = floor;
        }

        @Override
        public int stretches() {
            return floor == null ? 1 : EventQuery.LEDGERS_PER_SCAN / StretchTable.LEDGERS;
        }

        @Override
        public boolean isOfHistoryUrl() {
            return floor == null;
        }

        @Override
        public void begin(Ranges ledgers, Selection wanted) {
            left = ledgers;
            selection = wanted;
            position = new Position.FromLedger(1);
        }

        @Override
        public boolean hasNext() {
            return !left.isEmpty();
        }

        @Override
        public LakeReader.Part next() {
            Position from = position.advanceTo(new Position.FromLedger(left.first()));
            EventPage page;
            try {
                page = floor == null
                        ? pages.ofLedgers(selection, from, left.last())
                        : pages.read(READER, selection, from, left.last());
            } catch (RpcException e) {
                if (floor == null) {
                    throw e;
                }
                refused(floor, e.floorAbove(from).orElseThrow(() -> e));
                return new LakeReader.Part(Ranges.NONE, List.of(), 0);
            }
            if (!from.isBefore(page.next())) {
                throw new OperatorError("the RPC gave no page after ledger " + from.knownLedger()
                        + ", although its tip is " + page.latestLedger());
            }
            refusals = 0;
            lead = 0;
            position = page.next();
            Ranges read = left.below(position.firstUnread());
            left = left.minus(read);
            return new LakeReader.Part(read, page.events(), page.untraced());
        }

        /** One address can balance over nodes that keep different histories, so a far higher floor must be heard many times. */
        private void refused(AtomicLong floor, long itsFloor) {
            if (itsFloor - floor.get() <= DRIFT || ++refusals >= FloorEvidence.REFUSALS) {
                // A floor that moves during every request has to be overtaken.
                left = left.from(floor.accumulateAndGet(itsFloor + lead, Math::max));
                lead = Math.min(2 * lead + 1, DRIFT);
                refusals = 0;
            } else {
                LockSupport.parkNanos(FloorEvidence.BETWEEN_TRIES.toNanos());
            }
        }
    }
}
