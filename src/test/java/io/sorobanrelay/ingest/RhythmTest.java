package io.sorobanrelay.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RhythmTest {
    @ParameterizedTest
    @CsvSource({"5000, 0", "5000, 500", "5800, 500", "4000, 200"})
    void ledgersAreSeenWithinASecondForUnderThreePollsEach(int periodMillis, int jitterMillis) {
        Random random = new Random(periodMillis + jitterMillis);
        List<Long> waits = new ArrayList<>();
        Rhythm rhythm = Rhythm.UNKNOWN;
        long tip = 1;
        long closes = 1_002_345;
        int polls = 0;
        for (long now = 1_000_000; tip < 1000; polls++) {
            for (; closes <= now; tip++, closes += periodMillis + random.nextInt(2 * jitterMillis + 1) - jitterMillis) {
                waits.add(now - closes);
            }
            rhythm = rhythm.saw(tip, Instant.ofEpochMilli(now));
            now = rhythm.nextPoll(Instant.ofEpochMilli(now)).toEpochMilli();
        }
        Collections.sort(waits);
        assertThat(polls).isLessThan(2800);
        assertThat(waits.get(500)).isLessThan(700);
        assertThat(waits.get(waits.size() - 1)).isLessThan(2300);
    }

    @Test
    void aHaltedChainIsPolledOnceALedgerPeriod() {
        Instant later = Instant.EPOCH.plusSeconds(3600);
        assertThat(Rhythm.UNKNOWN.saw(5, Instant.EPOCH).saw(5, later).nextPoll(later))
                .isEqualTo(later.plusSeconds(5));
    }
}
