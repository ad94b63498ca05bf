package io.sorobanrelay.plugin.tricklepay.mirror;

import java.math.BigInteger;

/** A stream as the contract stores it. Times are Unix seconds. */
public record StreamState(
        String sender,
        String recipient,
        String token,
        BigInteger total,
        BigInteger withdrawn,
        BigInteger start,
        BigInteger end,
        BigInteger cliff,
        boolean cancelled) {
    private static final BigInteger BASIS_POINTS = BigInteger.valueOf(10_000);

    StreamState withAmounts(BigInteger newTotal, BigInteger newWithdrawn, BigInteger newEnd) {
        return new StreamState(sender, recipient, token, newTotal, newWithdrawn, start, newEnd, cliff, cancelled);
    }

    StreamState withRecipient(String other) {
        return new StreamState(sender, other, token, total, withdrawn, start, end, cliff, cancelled);
    }

    StreamState cancelledAt(BigInteger at, BigInteger left) {
        return new StreamState(sender, recipient, token, left, withdrawn, start.min(at), at, cliff.min(at), true);
    }

    /** Whether they differ in nothing but what has been withdrawn. */
    boolean hasTermsOf(StreamState other) {
        return withAmounts(total, other.withdrawn, end).equals(other);
    }

    public BigInteger vested(BigInteger now) {
        if (now.compareTo(cliff) < 0 || now.compareTo(start) < 0) {
            return BigInteger.ZERO;
        }
        return now.compareTo(end) >= 0
                ? total
                : total.multiply(now.subtract(start)).divide(end.subtract(start));
    }

    public BigInteger withdrawable(BigInteger vested) {
        return vested.subtract(withdrawn).max(BigInteger.ZERO);
    }

    /** In basis points. */
    public int progress(BigInteger vested) {
        return (total.signum() == 0
                        ? BASIS_POINTS
                        : vested.multiply(BASIS_POINTS).divide(total))
                .intValue();
    }

    public StreamStatus status(BigInteger now) {
        if (cancelled) {
            return StreamStatus.CANCELLED;
        }
        if (now.compareTo(start) < 0) {
            return StreamStatus.PENDING;
        }
        return now.compareTo(end) >= 0 ? StreamStatus.COMPLETED : StreamStatus.STREAMING;
    }
}
