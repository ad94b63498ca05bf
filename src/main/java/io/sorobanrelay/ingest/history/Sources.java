package io.sorobanrelay.ingest.history;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.lake.Lake;
import io.sorobanrelay.chain.lake.LakeLayout;
import io.sorobanrelay.chain.lake.LakeReader;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Where history can be read: the RPC from its floor on, and a lake below the floor. Only one thread may use it. */
final class Sources {
    private static final Duration SURVEY_EVERY = Duration.ofMinutes(1);
    /** The network can be reset, or the lake replaced, while the service runs. */
    private static final Duration COMPARE_EVERY = Duration.ofHours(1);

    private static final Backoff AFTER_A_FAILURE = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    private static final int EVENTS_IN_A_PAGE = 2000;

    final NewerLedgers newer = new NewerLedgers(() -> floor().orElse(0));

    private final Config config;
    private final RpcPool rpc;
    private final Pages pages;
    private final @Nullable Lake lake;
    private final Ops ops;
    /** A survey only lowers it, since it may have met a node with little history. Refusals raise it. */
    private final AtomicLong floor = new AtomicLong(Long.MAX_VALUE);

    private final Attempts surveys = new Attempts();
    private final Attempts openings = new Attempts();
    private final Attempts comparisons = new Attempts();
    private @Nullable LedgerWindow held;
    private @Nullable LakeLayout layout;
    private @Nullable Archive archive;
    private boolean refused;

    private final class Attempts {
        Moment next = Moment.LONG_AGO;
        int failures;

        @Nullable
        String error;

        boolean isDue() {
            return !ops.moment().isBefore(next);
        }

        void failed(RuntimeException failure) {
            error = ops.describe(failure);
            next = ops.moment().plus(AFTER_A_FAILURE.after(++failures));
        }

        void succeeded(Duration untilTheNext) {
            error = null;
            failures = 0;
            next = ops.moment().plus(untilTheNext);
        }
    }

    Sources(Config config, RpcPool rpc, Ops ops) {
        this.config = config;
        this.rpc = rpc;
        this.pages = new Pages(rpc, EVENTS_IN_A_PAGE);
        this.lake = LakeSettings.lake(config, config.get(RpcSettings.NETWORK), ops.clock())
                .orElse(null);
        this.ops = ops;
    }

    /** Gives the RPC's ledgers, if it was time to ask and it answered. */
    Optional<LedgerWindow> survey() {
        if (!surveys.isDue()) {
            return Optional.empty();
        }
        try {
            LedgerWindow window = rpc.survey();
            floor.accumulateAndGet(window.oldest(), Math::min);
            surveys.succeeded(SURVEY_EVERY);
            held = window;
            return Optional.of(window);
        } catch (RpcException | OperatorError e) {
            surveys.failed(e);
            return Optional.empty();
        }
    }

    /** While nothing is missing the floor moves on unseen. */
    void forgetFloor() {
        floor.set(Long.MAX_VALUE);
        surveys.next = Moment.LONG_AGO;
    }

    /** Empty until the RPC has answered. */
    OptionalLong floor() {
        return floor.get() == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(floor.get());
    }

    /** Reads the lake's manifest, or finds that HISTORY_URL names an RPC, until that has succeeded. */
    void openLake() {
        if (lake != null && !isOpen() && openings.isDue()) {
            try {
                try {
                    layout = lake.layout();
                } catch (LakeException e) {
                    archive = Archive.find(config, rpc).orElseThrow(() -> e);
                }
                openings.succeeded(Duration.ZERO);
                refused = false;
            } catch (LakeException | OperatorError e) {
                openings.failed(e);
                refused = !(e instanceof LakeException failure) || failure.kind() == LakeException.Kind.REFUSED;
            }
        }
    }

    private boolean isOpen() {
        return layout != null || archive != null;
    }

    /** Call it before any ledger is read from the lake. A lake that is not needed is not compared, and so has no such problem. */
    void compareLake(boolean needed) {
        if (!needed && comparisons.error != null) {
            comparisons.succeeded(Duration.ZERO);
        } else if (needed && lake != null && isOpen() && held != null && comparisons.isDue()) {
            try {
                if (archive != null) {
                    archive.requireSameChain(rpc, held);
                } else {
                    new LakeCheck(config, lake, requireNonNull(layout), rpc, held).requireSameChain();
                }
                comparisons.succeeded(COMPARE_EVERY);
            } catch (LakeException | RpcException | OperatorError e) {
                comparisons.failed(e);
            }
        }
    }

    /** Null when it can be read. */
    @Nullable
    String lakeProblem() {
        return lake == null ? Coverage.NO_LAKE : lakeAttempts().error;
    }

    /** The lake's problem, if the operator should hear of it. A lake that is merely down matters only while it is needed. */
    @Nullable
    String lakeFault(boolean needed) {
        return refused || (needed && lakeAttempts().failures >= StretchTable.TRIES) ? lakeAttempts().error : null;
    }

    private Attempts lakeAttempts() {
        return !isOpen() ? openings : comparisons;
    }

    /** Whether a source has failed so often that a command should stop waiting for it. */
    boolean isHopeless() {
        return (floor().isEmpty() && surveys.failures >= HistorySchedule.OUTAGES)
                || lakeAttempts().failures >= HistorySchedule.OUTAGES;
    }

    boolean isPending() {
        return floor().isEmpty() || (lake != null && lakeProblem() != null);
    }

    LedgerSource ofRpc() {
        return new LedgerSource.OfRpc(pages, floor);
    }

    LedgerSource ofLake() {
        return archive != null
                ? new LedgerSource.OfRpc(new Pages(archive.pool(), EVENTS_IN_A_PAGE), null)
                : new LedgerSource.OfLake(new LakeReader(requireNonNull(lake), requireNonNull(layout)), layout);
    }
}
