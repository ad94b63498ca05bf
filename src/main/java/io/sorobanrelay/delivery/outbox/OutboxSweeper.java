package io.sorobanrelay.delivery.outbox;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.FailureStreak;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks over the whole outbox: finds mail that no commit announced, and applies the limits on age and dead letters. */
public final class OutboxSweeper {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxSweeper.class);

    /** Counting reads every row, so the more there are, the longer it rests. */
    private static final Duration REST_FOR_EACH_ROW = Duration.ofNanos(20_000);

    private static final int ROWS_FOR_EACH_QUEUE = 10;

    /** A few late followers only follow more than a chat can take. This many are the bot's limit, or an outage. */
    private static final int MANY_LATE_FOLLOWERS = 100;

    /** The most rows in one statement, so that a sweep never holds up a page's commit for long. */
    private static final int BATCH = 5000;

    private final Sql sql;
    private final Lanes lanes;
    private final LongSupplier epoch;
    private final Ops ops;
    private final int maxAgeHours;
    private final int maxDead;
    private volatile List<Backlog> backlogs = List.of();
    private volatile List<Backlog> named = List.of();
    private volatile List<DestinationStatus> allFollowers = List.of();
    private Moment nextCount = Moment.LONG_AGO;

    private record Backlog(
            OutboxLane lane,
            long waiting,
            long dead,
            long deadInARow,
            @Nullable Instant oldest,
            DestinationStatus.Errors errors) {
        Destination destination() {
            return lane.destination;
        }
    }

    public OutboxSweeper(Config config, Sql sql, Lanes lanes, LongSupplier epoch, Ops ops) {
        this.sql = sql;
        this.lanes = lanes;
        this.epoch = epoch;
        this.ops = ops;
        this.maxAgeHours = config.get(DeliverySettings.MAX_AGE_HOURS);
        this.maxDead = config.get(DeliverySettings.MAX_DEAD_LETTERS);
    }

    public boolean isTimeToCount() {
        return !ops.moment().isBefore(nextCount);
    }

    public Query summarise() {
        return OutboxTable.summary();
    }

    public void takeStock(List<Map<String, Object>> summary) {
        backlogs = Row.all(summary).stream()
                .map(row -> new Backlog(
                        lanes.lane(row.text("destination")),
                        row.number("waiting"),
                        row.number("dead"),
                        row.number("in_a_row"),
                        row.instantOrNull("oldest"),
                        new DestinationStatus.Errors(row.textOrNull("waiting_error"), row.textOrNull("dead_error"))))
                .toList();
        Map<Boolean, List<Backlog>> byKind = backlogs.stream()
                .collect(Collectors.partitioningBy(
                        backlog -> backlog.destination().sender().isForFollowers()));
        named = requireNonNull(byKind.get(false));
        allFollowers = asOne(requireNonNull(byKind.get(true)));
        long rows = backlogs.stream()
                .mapToLong(backlog -> ROWS_FOR_EACH_QUEUE + backlog.waiting() + backlog.dead())
                .sum();
        nextCount = ops.moment()
                .plus(Duration.ofSeconds(REST_FOR_EACH_ROW.multipliedBy(rows).toSeconds()));
        backlogs.stream()
                .filter(backlog -> backlog.waiting() > 0)
                .forEach(backlog -> lanes.wake(backlog.destination().key()));
    }

    private static List<DestinationStatus> asOne(List<Backlog> followers) {
        if (followers.isEmpty()) {
            return List.of();
        }
        return List.of(new DestinationStatus(
                followers.get(0).destination().sender().scheme(),
                "the followers' queue",
                true,
                followers.stream().mapToLong(Backlog::waiting).sum(),
                followers.stream().mapToLong(Backlog::dead).sum(),
                0,
                followers.stream()
                        .map(Backlog::oldest)
                        .filter(Objects::nonNull)
                        .sorted()
                        .skip(MANY_LATE_FOLLOWERS - 1)
                        .findFirst()
                        .orElse(null),
                followers.get(0).destination().isReached(),
                followers.stream()
                        .map(Backlog::errors)
                        .reduce(DestinationStatus.Errors.NONE, DestinationStatus.Errors::or),
                null));
    }

    public void applyLimits() {
        Instant cutOff = ops.now().minus(Duration.ofHours(maxAgeHours));
        for (Backlog backlog : lanes.isOpen() ? backlogs : List.<Backlog>of()) {
            boolean overdue = backlog.oldest() != null
                    && backlog.oldest().isBefore(cutOff)
                    && (!backlog.destination().isReached()
                            || backlog.lane().diagnosis.mayExpire(ops.moment()));
            int expired = overdue ? expire(backlog.destination(), cutOff) : 0;
            if (expired > 0) {
                backlog.lane().mayHaveDead.set(true);
            }
            if (expired > 0 || backlog.dead() > maxDead) {
                trim(backlog.destination());
            }
        }
    }

    private int expire(Destination destination, Instant cutOff) {
        String reason = "unsent after " + Text.count(maxAgeHours, "hour");
        Query expire = OutboxTable.expire(epoch.getAsLong(), destination.key(), cutOff, BATCH, reason, ops.now());
        int count = sql.write(expire).size();
        if (count > 0) {
            String what = Text.count(count, "message") + " to " + destination;
            ops.count(Metric.DEAD_LETTERS_ENQUEUED, count);
            ops.audit().record(AuditKind.DEAD_LETTERED, null, what + " waited too long");
            ops.warnSampled(LOG, "expired", what + " waited longer than NOTIFY_MAX_AGE_HOURS and became dead letters");
        }
        return count;
    }

    private void trim(Destination destination) {
        int count = sql.write(OutboxTable.trimDead(epoch.getAsLong(), destination.key(), maxDead, BATCH))
                .size();
        if (count > 0) {
            String what = Text.count(count, "dead letter") + " of " + destination;
            ops.count(Metric.DEAD_LETTERS_DROPPED, count);
            ops.audit().record(AuditKind.DEAD_LETTER_DROPPED, null, what + " beyond DEAD_LETTER_MAX");
            ops.warnSampled(LOG, "trimmed", "dropped the oldest " + what + " to stay within DEAD_LETTER_MAX");
        }
    }

    public void storeFailed(Exception thrown) {
        ops.warnSampled(LOG, "outbox", "cannot read the outbox: " + ops.describe(thrown), thrown);
    }

    /** The counts are as of the last look. */
    public List<DestinationStatus> status() {
        return Stream.concat(named.stream().map(this::status), allFollowers.stream())
                .toList();
    }

    private DestinationStatus status(Backlog backlog) {
        Destination to = backlog.destination();
        FailureStreak streak = backlog.waiting() == 0 ? null : backlog.lane().streak();
        DestinationStatus.Failing failing = streak == null
                ? null
                : new DestinationStatus.Failing(
                        ops.moment().since(streak.since()), streak.reason(), streak.needsOperator());
        return new DestinationStatus(
                to.key(),
                to.toString(),
                false,
                backlog.waiting(),
                backlog.dead(),
                backlog.deadInARow(),
                backlog.oldest(),
                to.isReached(),
                backlog.errors(),
                failing);
    }
}
