package io.sorobanrelay.delivery;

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

    public static SendException unanswered(Exception cause) {
        return new SendException(SendFailure.DestinationFault.passing(String.valueOf(cause.getMessage())));
    }
}
