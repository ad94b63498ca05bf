package io.sorobanrelay.platform.common;

import java.time.Duration;
import java.time.Instant;

/** What an edit takes away is set aside for a while, since the edit may be a slip or a file that is half written. */
public final class SetAside {
    public static final Duration TERM = Duration.ofDays(1);

    private SetAside() {}

    /** Whether something that left at this time would still go on where it was. */
    public static boolean isRecent(Instant leftAt, Instant now) {
        return now.isBefore(leftAt.plus(TERM));
    }
}
