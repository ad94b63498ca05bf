package io.sorobanrelay.delivery;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.DestinationStatus;
import io.sorobanrelay.ops.Incident;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.store.OutboxTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks over the whole outbox: finds mail that no commit announced, and applies the limits on age and dead letters. */
public final class OutboxKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxKeeper.class);

    private final Lanes lanes;
    private final LongSupplier epoch;
    private final Ops ops;
    private final int maxAgeHours;
    private final int maxDead;
    private volatile List<Backlog> backlogs = List.of();

    private record Backlog(
            String destination,
            long waiting,
            long dead,
            @Nullable Instant oldest) {}

    public OutboxKeeper(Config config, Lanes lanes, LongSupplier epoch, Ops ops) {
        this.lanes = lanes;
        this.epoch = epoch;
        this.ops = ops;
        this.maxAgeHours = config.get(TelegramSettings.MAX_AGE_HOURS);
        this.maxDead = config.get(TelegramSettings.MAX_DEAD_LETTERS);
    }

    public Query summarise() {
        return OutboxTable.summary();
    }

    public void takeStock(List<Map<String, Object>> summary) {
        backlogs = Row.all(summary).stream()
                .map(row -> new Backlog(
                        row.text("destination"),
                        row.number("waiting"),
                        row.number("dead"),
                        row.instantOrNull("oldest")))
                .toList();
        backlogs.stream()
                .filter(backlog -> backlog.waiting() > 0)
                .forEach(backlog -> lanes.wake(backlog.destination()));
    }

    public boolean hasOverdue() {
        return lanes.isOpen()
                && backlogs.stream()
                        .anyMatch(backlog ->
                                backlog.oldest() != null && backlog.oldest().isBefore(cutOff()));
    }

    public Query expire() {
        return OutboxTable.expire(
                epoch.getAsLong(), cutOff(), "unsent after " + Text.count(maxAgeHours, "hour"), ops.now());
    }

    public void expired(List<Map<String, Object>> rows) {
        if (!rows.isEmpty()) {
            ops.count(Tally.DEAD_LETTERS_ENQUEUED, rows.size());
            ops.audit().record(AuditKind.DEAD_LETTERED, null, Text.count(rows.size(), "message") + " waited too long");
            ops.warnSampled(
                    LOG,
                    "expired",
                    Text.count(rows.size(), "message")
                            + " waited longer than NOTIFY_MAX_AGE_HOURS and became dead letters");
        }
    }

    public boolean hasTooManyDead() {
        return lanes.isOpen() && backlogs.stream().mapToLong(Backlog::dead).sum() > maxDead;
    }

    public Query trimDead() {
        return OutboxTable.trimDead(epoch.getAsLong(), maxDead);
    }

    public void trimmed(List<Map<String, Object>> rows) {
        if (!rows.isEmpty()) {
            ops.count(Tally.DEAD_LETTERS_DROPPED, rows.size());
            ops.audit()
                    .record(
                            AuditKind.DEAD_LETTER_DROPPED,
                            null,
                            Text.count(rows.size(), "dead letter") + " beyond DEAD_LETTER_MAX");
            ops.warnSampled(
                    LOG,
                    "trimmed",
                    "dropped the oldest " + Text.count(rows.size(), "dead letter") + " to stay within DEAD_LETTER_MAX");
        }
    }

    public void storeFailed(Exception thrown) {
        ops.warnSampled(
                LOG, "outbox", "cannot read the outbox: " + ops.redactor().describe(thrown));
    }

    /** As of the last look. */
    public List<DestinationStatus> status() {
        return backlogs.stream()
                .map(backlog -> {
                    Lane.Trouble trouble = backlog.waiting() == 0 ? null : lanes.trouble(backlog.destination());
                    return new DestinationStatus(
                            Destination.ofKey(backlog.destination()).toString(),
                            backlog.waiting(),
                            backlog.dead(),
                            backlog.oldest(),
                            trouble == null ? null : new Incident(trouble.since(), trouble.reason()),
                            trouble != null && trouble.needsOperator());
                })
                .toList();
    }

    private Instant cutOff() {
        return ops.now().minus(Duration.ofHours(maxAgeHours));
    }
}
