package io.sorobanrelay.ingest.schedule;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notices an RPC that goes on answering while its newest ledger stands still, or lies far in the past. */
public final class TipWatch {
    /** Far more than a machine's clock is out by when it is merely unsynchronised. */
    private static final Duration FAR_BEHIND = Duration.ofMinutes(10);

    /** So that it is reported within HEALTH_STALE_MS, rather than just after. */
    private static final Duration LEEWAY = Duration.ofSeconds(10);

    private final ServiceClock clock;
    private long tip;
    private Moment movedAt = Moment.LONG_AGO;
    private Moment seenAt = Moment.LONG_AGO;

    /** How old the tip was when it was last seen; null from an RPC that does not say. */
    private @Nullable Duration age;

    public TipWatch(ServiceClock clock) {
        this.clock = clock;
    }

    public synchronized void saw(EventPage page) {
        seenAt = clock.moment();
        if (page.latestLedger() > tip) {
            movedAt = seenAt;
            tip = page.latestLedger();
        }
        // Before v23 a page's time is that of its last event.
        if (page.latestLedger() == tip) {
            age = page.oldestLedger() == null || page.chainTime() == null
                    ? null
                    : Duration.between(page.chainTime(), clock.instant());
        }
    }

    /** @param stale zero turns the check off */
    public synchronized Optional<String> problem(Duration stale) {
        Duration unseen = clock.moment().since(seenAt);
        if (stale.isZero() || unseen.compareTo(stale) > 0) {
            return Optional.empty();
        }
        Duration limit = stale.minus(Collections.min(List.of(LEEWAY, stale.dividedBy(3))));
        Duration still = clock.moment().since(movedAt);
        if (seenAt.isAfter(movedAt)
                && still.compareTo(limit) > 0
                && (age == null || age.abs().plus(unseen).compareTo(limit) > 0)) {
            return Optional.of("the RPC's tip has stood at ledger " + tip + " for " + Text.span(still)
                    + ", so nothing new is seen; add another to STELLAR_RPC_URL, or check the network's status");
        }
        return age == null || age.compareTo(Collections.max(List.of(FAR_BEHIND, stale))) <= 0
                ? Optional.empty()
                : Optional.of("the RPC's tip, ledger " + tip + ", is " + Text.span(age)
                        + " old, so alerts are late; add another to STELLAR_RPC_URL, or correct this machine's clock");
    }
}
