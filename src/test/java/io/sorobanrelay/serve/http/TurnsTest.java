package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.support.MovableClock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private final MovableClock clock = new MovableClock();
    private final Turns turns = new Turns(1, clock);
    private final List<String> heard = new ArrayList<>();

    private Turns.Turn join(String name) {
        return turns.join(() -> heard.add(name), () -> heard.add("refused " + name));
    }

    @Test
    void aCallerWhoLeavesFreesItsPlaceUnlessItsWorkHasBegun() {
        Turns.Turn running = join("running");
        Turns.Turn waiting = join("waiting");
        Turns.Turn given = join("given");
        join("next");
        join("last");
        assertThat(running.begin()).isTrue();
        running.abandon();
        waiting.abandon();
        assertThat(heard).containsExactly("running");
        running.end();
        running.end();
        given.abandon();
        assertThat(given.begin()).isFalse();
        assertThat(heard).containsExactly("running", "given", "next");
    }

    @Test
    void theQueueIsBoundedInLengthAndInTimeThatHasPassed() {
        Turns.Turn first = join("first");
        IntStream.range(0, Turns.MAX_WAITING).forEach(n -> join("waiting"));
        join("extra").abandon();
        clock.set(Instant.EPOCH);
        clock.advance(Turns.MAX_WAIT);
        turns.refuseOverdue();
        assertThat(heard).containsExactly("first", "refused extra");
        clock.advance(Turns.MAX_WAIT);
        turns.refuseOverdue();
        assertThat(heard).filteredOn("refused waiting"::equals).hasSize(Turns.MAX_WAITING);
        first.end();
        join("later");
        assertThat(heard).endsWith("later");
    }
}
