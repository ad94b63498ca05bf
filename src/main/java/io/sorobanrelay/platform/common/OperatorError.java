package io.sorobanrelay.platform.common;

import java.util.Collection;

/** A failure that the operator can mend. It is shown as its message alone, with no stack trace. */
public final class OperatorError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public OperatorError(String message) {
        super(message, null, false, false);
    }

    /** Several problems under one heading, so that one run reports them all. */
    public static OperatorError listing(String heading, Collection<String> problems) {
        return new OperatorError(heading + ":\n  - " + String.join("\n  - ", problems));
    }
}
