package io.sorobanrelay.serve.status;

/** What an operator can do to the running service. The bot and JMX share it, so they cannot disagree. */
public interface Controls {
    ServiceSnapshot snapshot();

    /** Stops new polls; delivery goes on. False if it was paused already. */
    boolean pause();

    /** Polls at once. False if it was not paused. */
    boolean resume();

    /** Gives how many were queued again. */
    int retryDeadLetters();
}
