package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;

/** Whether what is served of a definition is older than the chain. That is a warning from its first moments, long before health degrades. */
record Lateness(Config config) {
    /** About a minute of ledgers. */
    private static final int FAR_BEHIND = 12;

    private static final Duration GRACE = Duration.ofSeconds(10);

    boolean isSilent(WatchStatus contract) {
        return contract.unsound()
                        .compareTo(config.get(PollSettings.POLL_INTERVAL)
                                .multipliedBy(2)
                                .plus(GRACE))
                > 0;
    }

    /** In ledgers; 0 unless it is far behind. */
    long behind(WatchStatus contract) {
        long lag = requireNonNullElse(contract.state().scanLag(), 0L);
        return lag > FAR_BEHIND ? lag : 0;
    }

    boolean isLate(WatchStatus contract) {
        return isSilent(contract) || behind(contract) > 0;
    }
}
