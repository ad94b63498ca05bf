package io.sorobanrelay.query;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TermTest {
    /** With another hash, a search would miss every event that is already indexed. */
    @Test
    void theHashIsTheOneThatStoredIndexesHave() {
        assertThat(Term.ADDRESS.of(null, "G")).isEqualTo(468398794860L);
        assertThat(Term.NAME.of("wallets:w", "transfer")).isEqualTo(487933885219L);
    }
}
