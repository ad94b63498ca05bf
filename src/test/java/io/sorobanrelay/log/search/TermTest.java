package io.sorobanrelay.log.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TermTest {
    /** With another hash, a search would miss every event that is already indexed. */
    @Test
    void theHashIsTheOneThatStoredIndexesHave() {
        assertThat(Term.ofWatch(7)).isEqualTo(3695520497773L);
        assertThat(Term.CONTRACT.of("C")).isEqualTo(3139266885794L);
        assertThat(Term.NAME.of("transfer")).isEqualTo(212742018465L);
        assertThat(Term.SUBJECT.of("7")).isEqualTo(601656088029L);
        assertThat(Term.ADDRESS.of("G")).isEqualTo(2550322784311L);
        assertThat(Term.TRANSACTION.of("ab")).isEqualTo(343913344188L);
    }
}
