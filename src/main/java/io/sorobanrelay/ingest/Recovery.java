package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.ContractStatus;
import io.sorobanrelay.ops.CursorHealth;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.RpcPool;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works out why the RPC refuses a position. It words an expired cursor, a lagging node and a reset network alike, and
 * only the first may move the cursor.
 */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final int MAX_REWINDS = 3;

    /** A node that lags by more than six ledgers fails getHealth, so a healthy one this far back is on a new chain. */
    private static final int RESET_LEDGERS = 1000;

    private static final int RESET_POLLS = 3;

    private final RpcPool rpc;
    private final Duration deadline;
    private final Database database;
    private final LongSupplier epoch;
    private final Ops ops;

    /** @param moved the state now stored, if the cursor was moved */
    record Finding(
            CursorHealth cursor,
            String explanation,
            @Nullable ContractState moved) {}

    public Recovery(Config config, RpcPool rpc, Database database, LongSupplier epoch, Ops ops) {
        this.rpc = rpc;
        this.deadline = config.get(ChainSettings.RPC_TIMEOUT);
        this.database = database;
        this.epoch = epoch;
        this.ops = ops;
    }

    /** @param said the range that the refusal named */
    Finding diagnose(Poll.Member member, ContractStatus status, LedgerWindow said) {
        Long ledger = member.state().position().knownLedger();
        if (ledger == null) {
            return stale(status, "the RPC refuses a cursor in a form that this version cannot place");
        }
        if (said.contains(ledger)) {
            return stale(status, "the RPC refuses ledger " + ledger + ", although it says that it holds " + said);
        }
        boolean ahead = ledger > said.latest();
        Finding lagging = new Finding(
                status.cursor(),
                "the RPC node is " + Text.count(ledger - said.latest(), "ledger") + " behind the cursor",
                null);
        if (ahead && (ledger - said.latest() < RESET_LEDGERS || status.failures() < RESET_POLLS)) {
            return lagging;
        }
        try {
            LedgerWindow window = rpc.survey(deadline);
            if (ahead) {
                return ledger - window.latest() < RESET_LEDGERS
                        ? lagging
                        : stale(
                                status,
                                "the network seems to have been reset: its tip is " + window.latest()
                                        + " and the cursor is at " + ledger
                                        + ". If so, stop the service and run `./relay cursor reset --force`");
            }
            if (ledger >= window.oldest()) {
                return stale(status, "one RPC node has dropped ledger " + ledger + ", but getHealth still lists it");
            }
            if (status.cursor().rewinds() >= MAX_REWINDS) {
                return stale(
                        status,
                        "the RPC refused its own floor " + MAX_REWINDS
                                + " times, so operator action is required: change STELLAR_RPC_URL, or restart to try again");
            }
            return rewind(member, status, ledger, window.oldest());
        } catch (RuntimeException e) {
            return ahead
                    ? lagging
                    : stale(
                            status,
                            "ledger " + ledger + " seems to have expired, but moving on has to wait: "
                                    + ops.redactor().describe(e));
        }
    }

    private Finding stale(ContractStatus status, String why) {
        if (!status.cursor().isStale()) {
            ops.audit().record(AuditKind.STALE_CURSOR, status.source(), why);
        }
        return new Finding(status.cursor().refused(why), why, null);
    }

    private Finding rewind(Poll.Member member, ContractStatus status, long ledger, long floor) {
        ContractState before = member.state();
        EventId read = requireNonNull(before.position().readThrough());
        long missed = floor - read.ledger() - (read.endsLedger() ? 1 : 0);
        ContractState stored = database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch.getAsLong());
            ContractState current = requireNonNull(ContractTable.all(sql).get(before.contractId()));
            if (!current.position().equals(before.position())) {
                return current;
            }
            ContractState moved = current.movedTo(new Position.FromLedger(floor), true);
            sql.write(ContractTable.save(sql.dialect(), List.of(moved)));
            if (missed > 0 && member.contract().role() == Followed.Role.STREAM) {
                sql.write(ContractTable.askForWalk(before.contractId(), false));
            }
            return moved;
        });
        if (!stored.position().equals(new Position.FromLedger(floor))) {
            return new Finding(status.cursor(), "the stored position had changed", stored);
        }
        String why =
                "the cursor was " + Text.count(floor - ledger, "ledger") + " below the RPC's floor; reading resumes at "
                        + floor + ", and " + Text.count(missed, "ledger") + " cannot be read any more";
        LOG.warn("{}: {}", status.source(), why);
        ops.audit().record(AuditKind.STALE_CURSOR, status.source(), why);
        ops.count(Tally.CURSOR_REWINDS, 1);
        // A floor that rises again before the first page is the same gap, grown.
        CursorHealth.Gap earlier =
                status.cursor().rewinds() > 0 ? status.cursor().gap() : null;
        ops.count(Tally.RESTART_GAPS, missed > 0 && earlier == null ? 1 : 0);
        CursorHealth.Gap gap = earlier == null
                ? new CursorHealth.Gap(ops.now(), status.source(), ledger, floor, missed)
                : new CursorHealth.Gap(
                        ops.now(), status.source(), earlier.cursorLedger(), floor, earlier.missedLedgers() + missed);
        return new Finding(status.cursor().rewound(why, missed > 0 ? gap : null), why, stored);
    }
}
