package io.sorobanrelay.chain;

/** Bytes that are not a contract value, or that are past the reader's limits. */
public final class XdrException extends Exception {
    private static final long serialVersionUID = 1L;

    public XdrException(String message) {
        super(message, null, false, false);
    }
}
