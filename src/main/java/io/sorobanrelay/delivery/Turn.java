package io.sorobanrelay.delivery;

/**
 * The messages of a queue that always keep their order among themselves. In a queue that has fallen behind, these take turns.
 *
 * @param alert empty for all of a watch's messages that no named alert sends to a chat
 */
public record Turn(long watchId, String alert) {
    public static final Turn BEFORE_ALL = new Turn(-1, "");
}
