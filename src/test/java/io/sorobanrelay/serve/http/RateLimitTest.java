package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLimitTest {
    private final MovableClock clock = new MovableClock();

    @Test
    void itIsOffUnlessSet() {
        RateLimit limit = new RateLimit(Configs.of(), clock);
        assertThat(IntStream.range(0, 1000))
                .allMatch(n -> limit.count("192.0.2.1").isEmpty());
    }

    @Test
    void aWindowEndsWhenItsTimeHasPassedWhateverTheTimeOfDay() {
        RateLimit limit = new RateLimit(Configs.of("RATE_LIMIT_MAX=1"), clock);
        assertThat(limit.count("192.0.2.1")).isEmpty();
        clock.set(Instant.EPOCH);
        clock.advance(Duration.ofSeconds(59));
        assertThat(limit.count("192.0.2.1")).hasValue(Duration.ofSeconds(1));
        clock.advance(Duration.ofSeconds(1));
        assertThat(limit.count("192.0.2.1")).isEmpty();
    }

    @Test
    void onlyTheNewestClientsAreRemembered() {
        RateLimit limit = new RateLimit(Configs.of("RATE_LIMIT_MAX=1"), clock);
        IntStream.rangeClosed(0, RateLimit.MAX_CLIENTS).forEach(n -> limit.count("client " + n));
        assertThat(limit.count("client 1")).isPresent();
        assertThat(limit.count("client 0")).isEmpty();
    }
}
