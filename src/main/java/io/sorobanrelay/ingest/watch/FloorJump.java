package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The move of an expired position to the RPC's floor. What it passes over is missing from then on.
 *
 * @param isNew false when nothing was passed over, or an earlier gap has grown
 */
public record FloorJump(Watch watch, long cursorLedger, long floor, Ranges skipped, boolean isNew) {
    private static final Logger LOG = LoggerFactory.getLogger(FloorJump.class);

    public static FloorJump toFloor(
            Locked sql, Watch watch, StoredWatch row, long floor, Projection projection, Instant now) {
        Position position = row.state().position();
        long cursor = requireNonNull(position.knownLedger());
        Ranges skipped = Ranges.of(position.firstUnread(), floor - 1);
        MissingTable.add(sql, Need.history(row.id(), row.everyone(), skipped));
        WatchTable.put(sql, row.state().movedTo(new Position.FromLedger(floor), true));
        if (!skipped.isEmpty()) {
            projection.gap(sql, row.key());
            sql.write(WatchTable.jump(row.id()));
        }
        boolean isNew =
                !skipped.isEmpty() && new Gap(row.id(), skipped.first(), skipped.last(), cursor, now).record(sql);
        return new FloorJump(watch, cursor, floor, skipped, isNew);
    }

    /** Once it has committed. */
    public void report(Config config, Ops ops) {
        LOG.warn("{}: {}", watch.source(), why(config));
        ops.audit().record(AuditKind.STALE_CURSOR, watch.source(), why(config));
        ops.count(Metric.CURSOR_REWINDS, 1);
        ops.count(Metric.RESTART_GAPS, isNew ? 1 : 0);
    }

    public String why(Config config) {
        String fate = config.isSet(LakeSettings.HISTORY_URL)
                ? " will be read from HISTORY_URL, and not announced"
                : " cannot be read any more without HISTORY_URL";
        return "the cursor was " + Text.count(floor - cursorLedger, "ledger")
                + " below the RPC's floor; reading resumes at " + floor + ", and "
                + Text.count(skipped.size(), "ledger") + fate;
    }
}
