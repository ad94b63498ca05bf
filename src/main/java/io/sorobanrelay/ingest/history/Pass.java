package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.lake.LakeReader;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of missing ledgers on one thread, and commits it a batch at a time. */
public final class Pass {
    /** Pages at the tip wait for a batch's commit, so it is kept to a couple of thousand events. */
    private static final int BATCH_BYTES = 1 << 20;

    private static final int FILES_NAMED = 5;
    private static final Duration BATCH_TIME = Duration.ofSeconds(2);

    /** Null for late news, which only the leader reads. */
    final StretchTable.@Nullable Claim claim;

    final LedgerSource source;
    final Wants wants;
    /** Whether its lane has failed so often that the stretches may be the cause. */
    final boolean afterOutages;

    /** What has gone wrong. */
    @Nullable
    String error;
    /** Set once it cannot go on for a failure, to the wait that was asked for. */
    @Nullable
    Duration outage;

    int failedFiles;

    /** How many of its events chats have heard of. */
    int announced;

    final AtomicLong ledgersStored = new AtomicLong();
    private final NewerLedgers newer;
    private int newerInARow;
    private boolean begun;
    private boolean stopped;

    Pass(
            StretchTable.@Nullable Claim claim,
            LedgerSource source,
            Wants wants,
            boolean afterOutages,
            NewerLedgers newer) {
        this.newer = newer;
        this.afterOutages = afterOutages;
        this.claim = claim;
        this.source = source;
        this.wants = source.isOfHistoryUrl() ? wants : wants.cheapest();
    }

    boolean hasMore() {
        return !stopped && (!begun || source.hasNext());
    }

    boolean wasCutShort() {
        return stopped || hasMore();
    }

    void stop() {
        stopped = true;
    }

    Batch read(Ops ops) {
        long began = System.nanoTime();
        if (!begun) {
            begun = true;
            source.begin(wants.ledgers().minus(newer.all()), wants.selection());
        }
        Ranges ledgers = Ranges.NONE;
        long untraced = 0;
        List<Entry> events = new ArrayList<>();
        for (long bytes = 0; hasMore() && bytes < BATCH_BYTES && System.nanoTime() - began < BATCH_TIME.toNanos(); ) {
            try {
                LakeReader.Part part = source.next();
                newerInARow = part.ledgers().isEmpty() ? newerInARow : 0;
                ledgers = ledgers.plus(part.ledgers());
                untraced = Math.max(untraced, part.untraced());
                for (Entry entry : wants.take(part.events())) {
                    events.add(entry);
                    bytes += entry.raw().bytes();
                }
            } catch (LakeException e) {
                if (e.isOfTheWholeLake()) {
                    failed(ops.describe(e), Duration.ZERO);
                } else if (e.kind() == LakeException.Kind.NEWER) {
                    newer.add(e.ledgers(), ops.describe(e));
                    if (++newerInARow == NewerLedgers.FILES_IN_A_ROW) {
                        newer.addAllFrom(e.ledgers().first());
                        stopped = true;
                    }
                } else {
                    failedFiles++;
                    if (failedFiles <= FILES_NAMED) {
                        error = (error == null ? "the lake's file " : error + "; ") + ops.describe(e);
                    }
                }
            } catch (RpcException e) {
                failed(ops.describe(e), e.retryAfter());
            } catch (OperatorError e) {
                failed(ops.describe(e), Duration.ZERO);
            }
        }
        return new Batch(
                new PassPart(this, ledgers, untraced, Duration.ofNanos(System.nanoTime() - began), ops), events);
    }

    void failed(String why, Duration asked) {
        error = why;
        outage = asked;
        stopped = true;
    }

    /** With how many more files have failed, and what needs an upgrade. */
    @Nullable
    String errorInAll() {
        return Stream.concat(Stream.ofNullable(failures()), newer.among(wants.ledgers()).stream())
                .reduce((one, other) -> one + "; " + other)
                .orElse(null);
    }

    private @Nullable String failures() {
        return outage != null || failedFiles <= FILES_NAMED
                ? error
                : error + "; and " + Text.count(failedFiles - FILES_NAMED, "more file") + " cannot be read either";
    }
}
