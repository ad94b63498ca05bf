package io.sorobanrelay.platform.ops;

/** What the service counts since it started. */
public enum Metric {
    POLLS("Polls finished, well or badly"),
    PAGES("Event pages committed"),
    EMPTY_PAGES("Committed pages that held no event"),
    EVENTS_STORED("New events stored"),
    EVENTS_SKIPPED("New events of an announcing contract that were not announced"),
    EVENTS_DEDUPLICATED("Events that the RPC gave again"),
    EVENTS_FAILED("Events that could not be decoded or applied"),
    CURSOR_REWINDS("Expired cursors moved to the RPC's floor"),
    RESTART_GAPS("Times that ledgers expired before they were read"),
    NOTIFICATIONS_SENT("Announcements delivered"),
    NOTIFICATIONS_FAILED("Sends that failed"),
    DEAD_LETTERS_ENQUEUED("Messages that became dead letters"),
    DEAD_LETTERS_REPLAYED("Dead letters queued again by this process"),
    DEAD_LETTERS_DROPPED("Dead letters dropped beyond DEAD_LETTER_MAX"),
    HISTORY_LEDGERS("Missing ledgers that this process has read"),
    HISTORY_EVENTS("Events that it found in them, once for each definition"),
    SINK_EVENTS("Events that sinks have acknowledged"),
    LOGS_SUPPRESSED("Repeated log lines held back");

    private final String description;

    Metric(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
