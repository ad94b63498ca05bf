package io.sorobanrelay.ingest.history;

import io.sorobanrelay.ingest.batch.Commit;
import io.sorobanrelay.ingest.batch.Origin;
import io.sorobanrelay.ingest.batch.Share;
import io.sorobanrelay.ingest.missing.HistoryPace;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.List;

/**
 * What one pass has read for one commit.
 *
 * @param ledgers those that have been read whole
 * @param untraced the last of them that lacked diagnostics, or 0
 */
record PassPart(Pass pass, Ranges ledgers, long untraced, Duration took, Ops ops) implements Origin {

    @Override
    public Kind kind() {
        return pass.claim == null ? Kind.LATE : Kind.HISTORY;
    }

    @Override
    public List<Track> tracks() {
        return pass.wants.tracks();
    }

    @Override
    public int announced() {
        return pass.announced;
    }

    /** History goes on through an edit of a list or of the alerts, and while leaders change. It stops once another reader has its stretches. */
    @Override
    public boolean admit(Commit commit, Share share) {
        StretchTable.Claim claim = pass.claim;
        if (claim == null) {
            // Events after the cursor are skipped here. The watch announces them when it gets there.
            share.keepOnly(share.row().state().position()::covers);
            return share.isCurrent();
        }
        return share.row().isFollowed()
                && share.row()
                        .digests()
                        .definition()
                        .equals(share.track().stored().digests().definition())
                && (!commit.shares().isEmpty() || StretchTable.hold(commit.sql(), claim, pass.error));
    }

    @Override
    public void advance(Commit commit) {
        commit.shares().forEach(share -> share.raiseMark(commit.sql()));
        commit.shares().forEach(share -> commit.sql().write(share.untraced(untraced)));
        MissingTable.remove(
                commit.sql(),
                pass.wants.all().stream()
                        .map(Wants.Want::need)
                        .filter(need -> commit.share(need.watchId()).isPresent())
                        .map(need -> need.with(need.ledgers().within(ledgers)))
                        .toList());
        if (kind() == Kind.HISTORY && commit.isWhole() && !ledgers.isEmpty()) {
            HistoryPace.record(commit.sql(), ledgers.size(), took, pass.source.isOfHistoryUrl(), commit.now());
        }
    }

    @Override
    public void committed(Commit commit) {
        pass.announced += commit.announcements().announced();
        if (commit.isWhole()) {
            pass.ledgersStored.addAndGet(ledgers.size());
            ops.count(Metric.HISTORY_LEDGERS, ledgers.size());
            ops.count(Metric.HISTORY_EVENTS, commit.batch().offered().size());
        } else {
            pass.stop();
        }
    }
}
