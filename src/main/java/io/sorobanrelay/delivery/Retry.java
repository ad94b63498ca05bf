package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.common.Backoff;
import java.time.Duration;

/**
 * What a failed send calls for. The outbox and the tools both go by it.
 *
 * @param address where the next try goes
 */
public record Retry(Step step, String address, Duration delay) {
    /** Short and flat, because everything behind a rejected message waits for its attempts to run out. */
    public static final Duration SOON = Duration.ofSeconds(1);

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(60));

    public enum Step {
        /** To the destination's new address. */
        REDIRECT,
        /** The destination is failing, which costs the message nothing. */
        BACK_OFF,
        /** The same, for as long as it has asked. */
        WAIT_AS_ASKED,
        /** The same, but waiting will not mend it. */
        AWAIT_OPERATOR,
        /** A follower has turned the bot away. */
        FORGET,
        /** The pack's messages go one by one. */
        UNPACK,
        SEND_PLAIN,
        /** The message is at fault. */
        SPEND_ATTEMPT
    }

    /** The wait that the destination has asked for, or else one that grows with its failures in a row. */
    public static Duration backOff(SendFailure failure, int failures) {
        return failure.retryAfter().isZero() ? BACKOFF.after(failures) : failure.retryAfter();
    }

    /** @param failures how many sends to the destination have failed in a row, with this one */
    public static Retry after(SendFailure failure, Parcel parcel, int failures) {
        String address = parcel.address();
        if (failure instanceof SendFailure.Moved moved) {
            // Two chats that point at each other must not make a busy loop.
            Duration delay = address.equals(parcel.destination().address()) ? Duration.ZERO : SOON;
            return moved.address().equals(address)
                    ? new Retry(Step.BACK_OFF, address, BACKOFF.after(failures))
                    : new Retry(Step.REDIRECT, moved.address(), delay);
        }
        if (failure instanceof SendFailure.Unwelcome) {
            boolean follower = parcel.destination().sender().isForFollowers();
            return new Retry(follower ? Step.FORGET : Step.AWAIT_OPERATOR, address, BACKOFF.after(failures));
        }
        if (failure instanceof SendFailure.DestinationFault fault) {
            boolean asked = !fault.retryAfter().isZero();
            Step step = fault.needsOperator() ? Step.AWAIT_OPERATOR : asked ? Step.WAIT_AS_ASKED : Step.BACK_OFF;
            return new Retry(step, address, backOff(failure, failures));
        }
        if (parcel.isPack()) {
            return new Retry(Step.UNPACK, address, Duration.ZERO);
        }
        return failure instanceof SendFailure.MarkupRejected && !parcel.first().plain()
                ? new Retry(Step.SEND_PLAIN, address, Duration.ZERO)
                : new Retry(Step.SPEND_ATTEMPT, address, SOON);
    }
}
