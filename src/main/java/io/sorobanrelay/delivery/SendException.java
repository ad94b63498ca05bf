package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.common.Causes;

/** Carries a {@link SendFailure} to the dead-letter channel. */
public final class SendException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient SendFailure failure;

    public SendException(SendFailure failure) {
        super(failure.reason(), null, false, false);
        this.failure = failure;
    }

    public SendFailure failure() {
        return failure;
    }

    /** @param otherwise the failure to go by, if the sender has not said whose fault it is */
    public static SendFailure failureOf(Exception thrown, SendFailure otherwise) {
        return Causes.find(thrown, SendException.class)
                .map(SendException::failure)
                .orElse(otherwise);
    }

    public static SendException unanswered(Exception cause) {
        return new SendException(SendFailure.DestinationFault.passing(String.valueOf(cause.getMessage())));
    }
}
