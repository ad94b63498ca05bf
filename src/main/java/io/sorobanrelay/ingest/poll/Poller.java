package io.sorobanrelay.ingest.poll;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.rpc.FloorEvidence;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.placement.TrackKeeper;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.ops.Incident;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.StoreException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The two ends of a page's journey: fetching it, and taking in how it went.
 *
 * @param room in bytes as fetched. Decoding makes a page many times larger, so however many are fetched, only so much goes on
 */
public record Poller(
        Pages pages,
        Schedule schedule,
        TrackKeeper keeper,
        PageReport report,
        CursorRecovery recovery,
        Semaphore room,
        Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

    /** The caller must pass the batch to {@link #finished}. */
    public Batch fetch(Poll poll) throws InterruptedException {
        Selection selection =
                Members.selection(poll.tracks().stream().map(Track::members).toList());
        Page page = new Page(poll, pages.read(poll.readers(), selection, poll.from(), schedule.tip()), schedule);
        Batch batch = page.batch();
        recovery.served(poll.from());
        // A page that is read ahead reserves its memory later. Otherwise it would wait for the very page that it
        // should overlap.
        if (schedule.hasTurn(poll)) {
            admit(page);
        }
        return batch;
    }

    public boolean awaitTurn(@ExchangeProperty("batch") Batch batch) throws InterruptedException {
        Page page = Page.of(batch);
        boolean turn = schedule.awaitTurn(page.poll);
        if (turn && !page.admitted) {
            admit(page);
        }
        return turn;
    }

    private void admit(Page page) throws InterruptedException {
        int size = size(page.fetched);
        room.acquire(size);
        page.room = size;
        page.admitted = true;
        schedule.fetched(page.poll, page.fetched);
    }

    private static int size(EventPage page) {
        long bytes = page.events().stream().mapToLong(RawEvent::bytes).sum();
        return (int) Math.min(bytes, RpcTransport.MAX_REPLY_BYTES);
    }

    /** However the poll went. */
    public void finished(@ExchangeProperty("poll") Poll poll, @ExchangeProperty("batch") @Nullable Batch batch) {
        room.release(batch == null ? 0 : Page.of(batch).room);
        schedule.release(poll);
    }

    /** Says whether the page ended its poll. */
    public boolean committed(@ExchangeProperty("commit") Commit commit) {
        Page page = Page.of(commit.batch());
        Poll poll = page.poll;
        int failures = schedule.failures(poll);
        boolean ended = schedule.advanced(
                poll, page.fetched, page.states, commit.announcements().announced(), page.displaced);
        report.committed(commit, ended, failures, schedule.status(poll));
        if ((page.lacksMembers || !commit.isWhole()) && !keeper.refresh()) {
            schedule.retry(
                    poll,
                    new Incident(ops.now(), "an edit of the definitions is being put in force"),
                    ops.clock().beat());
        }
        return ended;
    }

    /** A failed read-ahead counts only after the page before it has committed. If that page fails too, only its failure counts. */
    public boolean countsAsFailure(@ExchangeProperty("poll") Poll poll) throws InterruptedException {
        return schedule.awaitTurn(poll);
    }

    public void failed(@ExchangeProperty("poll") Poll poll, Exception thrown) {
        RpcException failure = Causes.find(thrown, RpcException.class).orElse(null);
        if (failure == null) {
            // A page that the database did not finish in time would not be finished the next time either.
            if (Causes.find(thrown, SocketTimeoutException.class).isPresent()) {
                pages.ofEvents().shrink(poll.readers());
            }
            String reason = "the page was not stored: " + ops.describe(thrown);
            boolean ofItsEvents = Causes.find(thrown, SQLException.class)
                    .map(StoreException::isOfAValue)
                    .orElse(!(thrown instanceof IllegalStateException));
            backOff(
                    poll,
                    reason,
                    thrown,
                    ofItsEvents ? Schedule.Blame.REQUEST : Schedule.Blame.ELSEWHERE,
                    Duration.ZERO);
        } else if (failure.window().isEmpty()) {
            backOff(poll, ops.describe(failure), failure, blame(failure), failure.retryAfter());
        } else {
            WatchStatus lowest = schedule.status(poll).get(0);
            refused(
                    poll,
                    failure,
                    recovery.diagnose(poll, lowest, failure.window().get()));
        }
    }

    private void refused(Poll poll, RpcException failure, CursorRecovery.Finding finding) {
        if (finding instanceof CursorRecovery.Unconfirmed) {
            LOG.debug("{}: {}", poll.label(), finding.why());
            schedule.retry(poll, new Incident(ops.now(), finding.why()), FloorEvidence.BETWEEN_TRIES);
        } else if (finding instanceof CursorRecovery.Moved moved) {
            schedule.moved(poll, moved.states(), moved.why());
            report.history().failed(poll.correlationId(), new Incident(ops.now(), poll.label() + ": " + moved.why()));
        } else {
            if (finding instanceof CursorRecovery.Stale) {
                schedule.refused(poll, finding.why());
            }
            backOff(poll, finding.why(), failure, Schedule.Blame.ELSEWHERE, Duration.ZERO);
        }
    }

    private void backOff(Poll poll, String reason, Exception cause, Schedule.Blame blame, Duration asked) {
        Duration wait = schedule.failed(poll, new Incident(ops.now(), reason), blame, asked);
        report.failed(poll, reason, cause, blame, wait, schedule.failures(poll));
    }

    /** The same error can come from one request's contracts or ledgers, or from the RPC. A request for nothing tells which. */
    private Schedule.Blame blame(RpcException failure) {
        boolean throttled = failure.kind() == RpcException.Kind.THROTTLED
                || !failure.retryAfter().isZero();
        return throttled || !pages.ofEvents().answersAt(schedule.tip()) ? Schedule.Blame.RPC : Schedule.Blame.REQUEST;
    }
}
