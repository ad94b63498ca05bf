package io.sorobanrelay.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.support.MovableClock;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FloorEvidenceTest {
    private final MovableClock clock = new MovableClock();
    private final FloorEvidence evidence = new FloorEvidence();

    private OptionalLong refused(long floor) {
        clock.advance(FloorEvidence.BETWEEN_TRIES.plusMillis(50));
        return evidence.refused(floor, clock.moment());
    }

    @Test
    void aTrueExpiryIsKnownWithinFiveSecondsAndGoesToTheLongestHistoryAsItNowStands() {
        Moment began = clock.moment();
        for (int n = 1; n < FloorEvidence.REFUSALS; n++) {
            assertThat(refused(n % 3 == 0 ? 1000 + n / 10 : 9000)).isEmpty();
        }
        assertThat(refused(9000)).hasValue(1001);
        assertThat(clock.moment().since(began)).isLessThan(Duration.ofSeconds(5));
    }

    @Test
    void refusalsAtOneMomentAreNotEnough() {
        assertThat(IntStream.range(0, 500).mapToObj(n -> evidence.refused(9000, clock.moment())))
                .allMatch(OptionalLong::isEmpty);
    }

    @Test
    void onePageClearsTheRefusalsThatItContradicts() {
        for (int n = 1; n < 1000; n++) {
            assertThat(refused(9000)).isEmpty();
            if (n % (FloorEvidence.REFUSALS - 1) == 0) {
                evidence.served(5000);
            }
        }
    }
}
