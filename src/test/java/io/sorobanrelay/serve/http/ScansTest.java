package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.support.MovableClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ScansTest {
    private static final Scans.Patience PATIENCE = new Scans.Patience(Duration.ofMinutes(10), 1);

    private final MovableClock clock = new MovableClock();
    private final Scans scans = new Scans(clock, "too many totals are being counted; try again");

    /** What happens to a caller who waits through one scan of this length, and then needs its own. */
    private Throwable behindAScanOf(Duration length) throws InterruptedException {
        scans.enter(PATIENCE);
        scans.beginScan();
        CompletableFuture<Throwable> next = CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> {
                    scans.enter(PATIENCE);
                    try {
                        scans.beginScan();
                    } finally {
                        scans.leave();
                    }
                }),
                task -> new Thread(task).start());
        await().until(() -> scans.waiting() == 1);
        clock.advance(length);
        scans.leave();
        return next.join();
    }

    @Test
    void aCallerWhoWaitedScansOnlyIfThatCanEndInTime() throws InterruptedException {
        assertThat(behindAScanOf(Duration.ofMinutes(3))).isNull();
        assertThat(behindAScanOf(Duration.ofMinutes(4)))
                .isInstanceOf(HttpError.class)
                .hasMessageContaining("too many totals");
        assertThat(behindAScanOf(Duration.ofMinutes(20))).isInstanceOf(HttpError.class);
        // The first here has not waited, so it may scan although the last scan took so long.
        assertThat(behindAScanOf(Duration.ZERO)).isNull();
    }

    @Test
    void aCallerIsTurnedAwayWhileAScanGoesOn() throws InterruptedException {
        scans.enter(PATIENCE);
        assertThatThrownBy(() -> scans.enter(new Scans.Patience(Duration.ofMillis(1), 1)))
                .isInstanceOf(HttpError.class);
        assertThatThrownBy(() -> scans.enter(new Scans.Patience(Duration.ofDays(1), 0)))
                .as("with no place to wait in")
                .isInstanceOf(HttpError.class);
        scans.leave();
        assertThat(behindAScanOf(Duration.ZERO)).isNull();
    }
}
