package io.sorobanrelay.ingest.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.common.Moment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerCadenceTest {
    @ParameterizedTest
    @CsvSource({"5000, 0", "5000, 500", "5800, 500", "4000, 200"})
    void ledgersAreSeenWithinASecondForUnderThreePollsEach(int periodMillis, int jitterMillis) {
        Random random = new Random(periodMillis + jitterMillis);
        List<Long> waits = new ArrayList<>();
        LedgerCadence cadence = LedgerCadence.UNKNOWN;
        long tip = 1;
        long closes = 1_002_345;
        int polls = 0;
        for (long now = 1_000_000; tip < 1000; polls++) {
            for (; closes <= now; tip++, closes += periodMillis + random.nextInt(2 * jitterMillis + 1) - jitterMillis) {
                waits.add(now - closes);
            }
            cadence = cadence.saw(tip, new Moment(now * 1_000_000));
            now = cadence.nextPoll(new Moment(now * 1_000_000)).nanos() / 1_000_000;
        }
        Collections.sort(waits);
        assertThat(polls).isLessThan(2800);
        assertThat(waits.get(500)).isLessThan(700);
        assertThat(waits.get(waits.size() - 1)).isLessThan(2300);
    }

    @Test
    void aHaltedChainIsPolledOnceALedgerPeriod() {
        Moment later = new Moment(0).plus(Duration.ofHours(1));
        assertThat(LedgerCadence.UNKNOWN.saw(5, new Moment(0)).saw(5, later).nextPoll(later))
                .isEqualTo(later.plus(Duration.ofSeconds(5)));
    }
}
