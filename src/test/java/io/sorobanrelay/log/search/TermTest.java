package io.sorobanrelay.log.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TermTest {
    /** With another hash, a search would miss every event that is already indexed. */
    @Test
    void theHashIsTheOneThatStoredIndexesHave() {
        assertThat(Term.ofWatch(7)).isEqualTo(2595952657L);
        assertThat(Term.CONTRACT.of("C")).isEqualTo(226210108150L);
        assertThat(Term.NAME.of("transfer")).isEqualTo(1073053109338L);
        assertThat(Term.SUBJECT.of("7")).isEqualTo(60035224962L);
        assertThat(Term.ADDRESS.of("G")).isEqualTo(936298551038L);
        assertThat(Term.TRANSACTION.of("ab")).isEqualTo(1045739618102L);
    }
}
