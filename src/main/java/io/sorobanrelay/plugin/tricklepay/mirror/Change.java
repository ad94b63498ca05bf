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
            return old.withAmounts(old.total(), old.withdrawn().add(amount), old.end());
        }
    }

    /** Only the refund is paid. The recipient's part stays in the stream, so {@code withdrawn} does not move. */
    record Cancelled(BigInteger at, BigInteger recipientAmount, BigInteger refund) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            if (old == null || !old.withdrawn().add(recipientAmount).add(refund).equals(old.total())) {
                return null;
            }
            return old.cancelledAt(at, old.total().subtract(refund));
        }
    }

    record ToppedUp(BigInteger added, BigInteger total, BigInteger end) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            return old == null || !old.total().add(added).equals(total)
                    ? null
                    : old.withAmounts(total, old.withdrawn(), end);
        }
    }

    record Transferred(String recipient) implements Change {
        @Override
        public @Nullable StreamState applyTo(@Nullable StreamState old) {
            return old == null ? null : old.withRecipient(recipient);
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
