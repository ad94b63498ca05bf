package io.sorobanrelay.log;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.store.Row;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why one watch could not decode or apply one of its events.
 *
 * @param name empty for an event that has none
 * @param count how often it has failed
 * @param retryAt when the service tries again by itself; null when only a change of definition can help
 * @param decoded whether it was decoded at some time, so that tables may have counted it
 * @param announced whether it has had its chance to be announced
 */
public record Failure(
        long watchId,
        long seq,
        long ledger,
        long place,
        String name,
        String reason,
        int count,
        Instant firstAt,
        @Nullable Instant retryAt,
        boolean decoded,
        boolean announced) {
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(5), Duration.ofHours(6));

    static Failure of(Row row) {
        return new Failure(
                row.number("watch"),
                row.number("seq"),
                row.number("ledger"),
                row.number("place"),
                row.text("name"),
                row.text("reason"),
                (int) row.number("failure_count"),
                row.instant("first_failed_at"),
                row.instantOrNull("retry_at"),
                row.flag("decoded"),
                row.flag("announced"));
    }

    /**
     * @param before its failure until now, if it had one
     * @param retried whether time alone may mend it
     */
    public static Failure of(
            StoredEvent event,
            @Nullable Failure before,
            String reason,
            boolean retried,
            boolean decoded,
            boolean announced,
            Instant now) {
        int count = before == null ? 1 : before.count + 1;
        return new Failure(
                event.watchId(),
                event.seq(),
                event.raw().ledger(),
                event.place().inLedger(),
                requireNonNullElse(event.name(), ""),
                reason,
                count,
                before == null ? now : before.firstAt,
                retried ? now.plus(BACKOFF.after(count)) : null,
                decoded || (before != null && before.decoded),
                announced || (before != null && before.announced));
    }
}
