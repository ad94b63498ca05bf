package io.sorobanrelay.ingest.poll;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.FloorJump;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Works out why the RPC refuses a position. It words an expired cursor, a node with little history, a lagging node and a
 * reset network alike, and only the first may move the cursor.
 */
public record CursorRecovery(
        Config config, RpcPool rpc, Writer writer, Projection projection, FloorEvidence evidence, Ops ops) {
    private static final int MAX_REWINDS = 3;

    /** A node that lags by more than six ledgers fails getHealth, so a healthy one this far back is on a new chain. */
    private static final int RESET_LEDGERS = 1000;

    private static final int RESET_POLLS = 3;

    sealed interface Finding {
        String why();
    }

    /** One node lacks the ledger, and another may well have it. */
    record Unconfirmed(String why) implements Finding {}

    /** Waiting mends it. */
    record Lagging(String why) implements Finding {}

    /** Waiting may not. */
    record Stale(String why) implements Finding {}

    /** @param states as they are now stored */
    record Moved(String why, Map<Long, WatchState> states) implements Finding {}

    void served(Position from) {
        Optional.ofNullable(from.knownLedger()).ifPresent(evidence::served);
    }

    /**
     * @param status of the contract with the lowest cursor, which is the one that was refused
     * @param said the range that the refusal named
     */
    Finding diagnose(Poll poll, WatchStatus status, LedgerWindow said) {
        Long ledger = poll.from().knownLedger();
        Finding finding;
        if (ledger == null) {
            finding = new Stale("the RPC refuses a cursor in a form that this version cannot place");
        } else if (said.contains(ledger)) {
            finding = new Stale("the RPC refuses ledger " + ledger + ", although it says that it holds " + said);
        } else {
            finding = ledger > said.latest()
                    ? pastTheTip(status, ledger, said)
                    : belowTheFloor(poll, status, ledger, said);
        }
        if (finding instanceof Stale && !status.cursor().isStale()) {
            ops.audit().record(AuditKind.STALE_CURSOR, poll.label(), finding.why());
        }
        return finding;
    }

    private Finding pastTheTip(WatchStatus status, long ledger, LedgerWindow said) {
        Finding lagging =
                new Lagging("the RPC node is " + Text.count(ledger - said.latest(), "ledger") + " behind the cursor");
        if (ledger - said.latest() < RESET_LEDGERS || status.failures() < RESET_POLLS) {
            return lagging;
        }
        try {
            long tip = rpc.survey().latest();
            return ledger - tip < RESET_LEDGERS
                    ? lagging
                    : new Stale("the network seems to have been reset: its tip is " + tip + " and the cursor is at "
                            + ledger + ". If so, stop the service and run `./relay cursor reset --force`");
        } catch (RuntimeException e) {
            return lagging;
        }
    }

    private Finding belowTheFloor(Poll poll, WatchStatus status, long ledger, LedgerWindow said) {
        long floor = evidence.refused(said.oldest(), ops.moment()).orElse(0);
        if (ledger >= floor) {
            return new Unconfirmed(
                    "an RPC node has dropped ledger " + ledger + "; asking whether another still has it");
        }
        try {
            floor = FloorEvidence.lowest(floor, rpc.survey().oldest());
            if (ledger >= floor) {
                return new Stale(
                        "one RPC node has dropped ledger " + ledger
                                + ", but getHealth still lists it, or did at an address that is not answering now. If that one is gone for good, take it out of STELLAR_RPC_URL");
            }
            if (status.cursor().rewinds() >= MAX_REWINDS) {
                return new Stale("the RPC refused its own floor " + MAX_REWINDS
                        + " times, so operator action is required: change STELLAR_RPC_URL, or restart to try again");
            }
            // The floor moves on while the request is under way, so a second try starts ahead of it, by more than it
            // has just moved.
            long lead = status.cursor().rewinds() == 0
                    ? 0
                    : Math.min((floor - ledger + 1) << (2 * status.cursor().rewinds()), (said.latest() - floor) / 2);
            return rewind(poll, floor + Math.max(0, lead));
        } catch (RuntimeException e) {
            return new Stale(
                    "ledger " + ledger + " seems to have expired, but moving on has to wait: " + ops.describe(e));
        }
    }

    private Finding rewind(Poll poll, long floor) {
        List<FloorJump> rewinds = new ArrayList<>();
        Map<Long, WatchState> states = writer.get(sql -> {
            Map<Long, StoredWatch> stored = WatchTable.byId(sql, poll.ids());
            for (Track track : poll.tracks()) {
                StoredWatch row = stored.get(track.id());
                if (row != null
                        && poll.isFor(row.id(), row.state())
                        && requireNonNull(row.state().position().knownLedger()) < floor) {
                    rewinds.add(FloorJump.toFloor(sql, track.watch(), row, floor, projection, ops.now()));
                }
            }
            return WatchTable.byId(sql, poll.ids()).values().stream()
                    .collect(Collectors.toMap(StoredWatch::id, StoredWatch::state));
        });
        rewinds.forEach(rewind -> rewind.report(config, ops));
        String why = rewinds.isEmpty()
                ? "the stored position had changed"
                : rewinds.get(0).why(config);
        return new Moved(why, states);
    }
}
