package io.sorobanrelay.serve.status;

/** The service's own MBean, {@code io.sorobanrelay:type=Relay}. Camel registers one for each route. */
public interface RelayMXBean {
    /** As /health gives it: ok, degraded or stopped. */
    String getStatus();

    /** The whole of /health, as JSON. */
    String getHealth();

    boolean isPaused();

    long getOutboxDepth();

    long getDeadLetters();

    void pause();

    void resume();

    /** Gives how many were queued again. */
    int retryDeadLetters();
}
