package io.sorobanrelay.platform.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RangesTest {
    private static Ranges random(Random random) {
        return Ranges.union(Stream.generate(() -> random.nextInt(40))
                .limit(random.nextInt(5))
                .map(from -> Ranges.of(from, from + random.nextLong(-2, 10))));
    }

    private static Ranges where(LongPredicate test) {
        return Ranges.union(LongStream.range(0, 60).filter(test).mapToObj(n -> Ranges.of(n, n)));
    }

    @Test
    void theyBehaveAsSets() {
        Random random = new Random(16);
        for (int round = 0; round < 1000; round++) {
            Ranges a = random(random);
            Ranges b = random(random);
            assertThat(a.plus(b)).isEqualTo(where(n -> a.contains(n) || b.contains(n)));
            assertThat(a.minus(b)).isEqualTo(where(n -> a.contains(n) && !b.contains(n)));
            assertThat(a.within(b)).isEqualTo(where(n -> a.contains(n) && b.contains(n)));
            assertThat(a.size())
                    .isEqualTo(LongStream.range(0, 60).filter(a::contains).count());
        }
    }
}
