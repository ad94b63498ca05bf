package io.sorobanrelay.release;

import static io.sorobanrelay.release.Answers.assertMail;
import static io.sorobanrelay.release.Answers.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of the rows that 0.1.0 wrote. Unlike the other tests of an upgrade, these look at the relay's own tables. */
class FirstReleaseRowsTest extends OnPinnedData {
    private static final Release RELEASE = Release.V0_1_0;
    private static final List<String> RESET_TABLES = List.of("contracts", "events", "failed_events");

    /** The contracts whose built-in definitions have gained fields or events, and so read stored events again. */
    private static final List<String> REDEFINED = List.of(History.TOKEN, World.SQUAD, World.MARKET);

    @ParameterizedTest
    @EnumSource
    void migratingKeepsEveryRowAndAResetSetsThemAsideWhole(Dialect dialect) throws Exception {
        load(RELEASE, dialect);
        Map<String, List<Map<String, String>>> before = new HashMap<>();
        for (String table : RESET_TABLES) {
            before.put(table, Jdbc.rows(rig, "select * from " + table));
            before.put("retired_" + table, Jdbc.rows(rig, "select * from retired_" + table));
        }
        List<Map<String, String>> streams = Jdbc.rows(rig, "select * from streams");
        List<Map<String, String>> retiredStreams = Jdbc.rows(rig, "select * from retired_streams");
        retiredStreams.forEach(row -> row.put("contract_id", row.get("contract_id") + "#" + row.remove("retired_at")));
        // The upgrade clears this mark, so that stored events get their fields.
        before.get("contracts").forEach(row -> row.replace("decoded_with", null));
        before.put("outbox", Jdbc.rows(rig, "select * from outbox"));
        before.put("chat_moves", Jdbc.rows(rig, "select * from chat_moves"));
        before.put("control", Jdbc.rows(rig, "select last_seq, pruned_seq, network from control"));
        before.put("mimir_adoption", Jdbc.rows(rig, "select id from control where adopted"));

        Cli.run(rig, "migrate").succeeded();
        for (var table : before.entrySet()) {
            assertHolds(table.getKey(), table.getValue());
        }
        assertHolds("streams where contract_id not like '%#%'", streams);
        assertHolds("streams where contract_id like '%#%'", retiredStreams);

        Cli.run(rig, "cursor", "reset", "--force").succeeded();
        for (String table : RESET_TABLES) {
            assertThat(Jdbc.count(rig, table)).as(table).isZero();
            assertHolds(
                    "retired_" + table + " where contract_id <> '" + History.RETIRED_STREAMS + "'", before.get(table));
            assertHolds(
                    "retired_" + table + " where contract_id = '" + History.RETIRED_STREAMS + "'",
                    before.get("retired_" + table));
        }
        streams.forEach(row -> row.remove("contract_id"));
        assertHolds("streams where contract_id like '" + History.STREAMS + "#%'", streams);
        assertThat(Jdbc.count(rig, "streams")).isEqualTo(streams.size() + retiredStreams.size());
        assertHolds("outbox", before.get("outbox"));
    }

    @ParameterizedTest
    @EnumSource
    void readingAndDecodingEverythingAgainAnnouncesOnlyWhatIsNew(Dialect dialect) throws Exception {
        load(RELEASE, dialect);
        int stored = Jdbc.count(rig, "events");
        String head = Jdbc.rows(rig, "select last_seq from control").get(0).get("last_seq");
        Jdbc.execute(rig, "update contracts set rpc_cursor = null, start_ledger = first_ledger, decoded_with = ''");
        rig.emitClaims(5, 5);
        rig.start();
        rig.until(() -> assertThat(rig.count("contracts where coalesce(decoded_with, '') = ''"))
                .isZero());
        rig.settle();

        ObjectNode fingerprints =
                RELEASE.answers().withObjectProperty("fingerprints").without(REDEFINED);
        assertSame("fingerprints", Answers.fingerprints(rig), fingerprints);
        assertThat(rig.count("events")).isEqualTo(stored + 1);
        assertThat(rig.getJson("/streams/0").get("withdrawn").asText()).isEqualTo("10");
        try (Feed feed = new Feed(rig.url() + "/events/stream", "Last-Event-ID", head)) {
            rig.until(() -> assertThat(feed.events())
                    .map(event -> event.at("/fields/claim_id").asText())
                    .containsExactly("5"));
        }
        assertThat(rig.claims(History.MOVED_CHAT)).containsExactly(3L, 4L, 5L);
        ObjectNode mail = Answers.mail(rig, webhook);
        for (String queue : List.of("chat " + History.MOVED_CHAT, "webhook mimir-market")) {
            assertThat(mail.withArrayProperty(queue).remove(2))
                    .as("the new claim for " + queue)
                    .isNotNull();
        }
        assertMail("waitingMail", mail, RELEASE.answers().get("waitingMail"));
    }

    /** In the columns that those rows have. */
    private void assertHolds(String from, List<Map<String, String>> rows) throws Exception {
        String columns = String.join(", ", rows.get(0).keySet());
        assertThat(Jdbc.rows(rig, "select " + columns + " from " + from))
                .as(from)
                .containsExactlyInAnyOrderElementsOf(rows);
    }
}
