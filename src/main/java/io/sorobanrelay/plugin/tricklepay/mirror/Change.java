package io.sorobanrelay.plugin.tricklepay.mirror;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** What one event does to a stream. */
sealed interface Change {
    /** Null when the event alone cannot give the new state, or contradicts the old one. The chain is then asked. */
    @Nullable
    StreamState applyTo(@Nullable StreamState old);

    record Created(StreamState state) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            return old == null ? state : null;
        }
    }

    record Withdrawn(BigInteger amount) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            if (old == null || old.withdrawn().add(amount).compareTo(old.total()) > 0) {
                return null;
            }
            return new StreamState(
                    old.sender(),
                    old.recipient(),
                    old.token(),
                    old.total(),
                    old.withdrawn().add(amount),
                    old.start(),
                    old.end(),
                    old.cliff(),
                    old.cancelled());
        }
    }

    /** Only the refund is paid. The recipient's part stays in the stream, so {@code withdrawn} does not move. */
    record Cancelled(BigInteger at, BigInteger recipientAmount, BigInteger refund) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            if (old == null || !old.withdrawn().add(recipientAmount).add(refund).equals(old.total())) {
                return null;
            }
            return new StreamState(
                    old.sender(),
                    old.recipient(),
                    old.token(),
                    old.total().subtract(refund),
                    old.withdrawn(),
                    old.start().min(at),
                    at,
                    old.cliff().min(at),
                    true);
        }
    }

    record ToppedUp(BigInteger added, BigInteger total, BigInteger end) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            if (old == null || !old.total().add(added).equals(total)) {
                return null;
            }
            return new StreamState(
                    old.sender(),
                    old.recipient(),
                    old.token(),
                    total,
                    old.withdrawn(),
                    old.start(),
                    end,
                    old.cliff(),
                    old.cancelled());
        }
    }

    record Transferred(String recipient) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            return old == null
                    ? null
                    : new StreamState(
                            old.sender(),
                            recipient,
                            old.token(),
                            old.total(),
                            old.withdrawn(),
                            old.start(),
                            old.end(),
                            old.cliff(),
                            old.cancelled());
        }
    }

    /** The event names a stream, but not all that happened to it. */
    record Untold() implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            return null;
        }
    }
}
