package io.sorobanrelay.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.support.Events;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrunedEventsTest {
    @Test
    void anHeirThatHasLostEventsOfItsOwnLearnsOfLaterLosses(@TempDir Path dir) {
        try (Database database = Events.database(dir)) {
            database.write(Query.of("""
        insert into pruned_events (watch, name, subjects, last_seq, first_ledger, last_ledger, pruning)
        values (1, 'pay', 1, 10, 5, 6, 1), (2, 'pay', 1, 90, 7, 80, 2)"""));
            database.write(PrunedEvents.handOn(2, 1));
            assertThat(PrunedEvents.lastLedger(database, 1, List.of("pay"), 50)).isEqualTo(80);
        }
    }
}
