package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.Destination;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One destination's part of the outbox.
 *
 * @param key as the outbox has it; for the followers, their scheme
 * @param name safe to show: a chat id is masked
 * @param isForFollowers whether it stands for the queues of all followers. {@code oldest} is then when enough of them began to wait for it to count as late
 * @param deadInARow how many messages have become dead letters since it last took one
 * @param configured false when its mail can only wait
 */
public record DestinationStatus(
        String key,
        String name,
        boolean isForFollowers,
        long waiting,
        long dead,
        long deadInARow,
        @Nullable Instant oldest,
        boolean configured,
        Errors errors,
        @Nullable Failing failing) {
    /** As the outbox has them, so that every replica knows: of the first message that waits, and of the last dead letter. */
    public record Errors(@Nullable String waiting, @Nullable String dead) {
        public static final Errors NONE = new Errors(null, null);

        Errors or(Errors other) {
            return new Errors(waiting == null ? other.waiting : waiting, dead == null ? other.dead : dead);
        }
    }

    /** Of one that has no mail. */
    public static DestinationStatus idle(Destination to) {
        return new DestinationStatus(to.key(), to.toString(), false, 0, 0, 0, null, to.isReached(), Errors.NONE, null);
    }

    /** Its present run of failures, with the latest reason. */
    public record Failing(Duration lasted, String reason, boolean needsOperator) {}
}
