package io.sorobanrelay.log.retention;

import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.pass;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pings;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.untilPruned;
import static io.sorobanrelay.support.Edits.view;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retention gives its room back, and says so when it cannot work. */
class RetentionTest {
    @TempDir
    Path dir;

    private static long bytesInUse(Rig rig) {
        return rig.rows("select (page_count - freelist_count) * page_size as bytes"
                        + " from pragma_page_count, pragma_freelist_count, pragma_page_size")
                .get(0)
                .number("bytes");
    }

    /** Stores so many events, waits until they can be searched, and lets retention delete them. */
    private static void storeAndOutlive(Rig rig, int events) {
        String hash = rig.chain.close(pings(0, 1, events)).get(0).txHash();
        rig.settle();
        rig.until(() -> {
            JsonNode found = rig.getJson("/events?txHash=" + hash);
            assertThat(found.path("events")).hasSize(1);
            assertThat(found.has("incomplete")).isFalse();
        });
        pass(rig, Duration.ofDays(2));
        rig.until(() -> {
            rig.clock.advance(Duration.ofMinutes(1));
            assertThat(rig.getJson("/events?limit=2").path("events")).hasSize(1);
        });
    }

    /** SQLite alone can tell which part of its file is in use. */
    @Tag("long")
    @Test
    void anOldFailedEventIsKeptAndKeepsNothingElse() {
        int events = 60_000;
        try (Rig rig = Edits.rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/steady.yaml", "id: " + pool(0) + PINGS);
            rig.start("EVENT_RETENTION_DAYS=1").emit(MockEvent.of(pool(0), "ping", List.of(), Vals.u64(1)));
            storeAndOutlive(rig, 5000);
            long before = bytesInUse(rig);

            storeAndOutlive(rig, events);
            storeAndOutlive(rig, 5000);

            // An index of hashes takes about twice this for each event.
            rig.until(() -> assertThat(bytesInUse(rig) - before).isLessThan(5L * events));
            assertThat(rig.getJson("/events/failed?contract=steady").path("failures"))
                    .hasSize(1);
        }
    }

    @Test
    void retentionThatKeepsFailingDegradesHealthUntilItWorks() {
        try (Rig rig = Edits.rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/steady.yaml", "id: " + pool(0) + PINGS);
            rig.start("EVENT_RETENTION_DAYS=1").emit(ping(0, 1));
            rig.settle();
            List<String> tables =
                    view(rig, "select name as v from sqlite_master where type = 'table' and name not like 'sqlite%'");
            tables.forEach(name -> rig.execute("create trigger \"keep " + name + "\" before delete on \"" + name
                    + "\" begin select raise(abort, 'planted fault'); end"));

            pass(rig, Duration.ofDays(2));
            rig.settle();
            rig.until(() -> {
                rig.clock.advance(Duration.ofMinutes(1));
                assertThat(rig.getJson("/health").path("problems").toString()).contains("planted fault");
            });
            assertThat(rig.events("")).hasSize(1);

            tables.forEach(name -> rig.execute("drop trigger \"keep " + name + "\""));
            untilPruned(rig, "steady");
            rig.untilHealth(200);
        }
    }
}
