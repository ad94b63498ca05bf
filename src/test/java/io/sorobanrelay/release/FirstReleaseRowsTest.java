package io.sorobanrelay.release;

import static io.sorobanrelay.release.Answers.assertMail;
import static io.sorobanrelay.release.Answers.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.log.EventSlice;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.World;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of the rows that 0.1.0 wrote. Unlike the other tests of an upgrade, these look at the relay's own tables. */
class FirstReleaseRowsTest extends OnPinnedData {
    private static final Release RELEASE = Release.V0_1_0;
    private static final String POSITION =
            "rpc_cursor, start_ledger, rewound, high_water, announce_from, first_ledger, last_event_ledger, chain_ledger, chain_time, polled_at";
    private static final String FAILURE = "ledger, reason, failure_count, first_failed_at, last_failed_at, retry_at";

    /** The contracts whose built-in definitions have gained fields or events, and so read stored events again. */
    private static final List<String> REDEFINED = List.of(History.TOKEN, World.SQUAD, World.MARKET);

    @ParameterizedTest
    @EnumSource
    void migratingKeepsEveryRowAndAResetSetsThemAsideWhole(Dialect dialect) throws Exception {
        load(RELEASE, dialect);
        Map<String, List<Map<String, String>>> before = new HashMap<>();
        before.put(
                "watches where retired_at is null",
                Jdbc.rows(rig, "select contract_id as watch_key, " + POSITION + " from contracts"));
        before.put(
                "watches where retired_at > 0",
                Jdbc.rows(rig, "select retired_at, " + POSITION + " from retired_contracts"));
        List<Map<String, String>> positions = inBoth(POSITION, "contracts");
        before.put("failed_events", inBoth(FAILURE, "failed_events"));
        List<String> events = inBoth(
                        "seq, contract_id, event_id, ledger, closed_at, tx_hash, name, subject, topics_xdr, value_xdr",
                        "events")
                .stream()
                .map(FirstReleaseRowsTest::describe)
                .toList();
        int retired = Jdbc.count(rig, "retired_events");
        List<Map<String, String>> streams = Jdbc.rows(rig, "select * from streams");
        List<Map<String, String>> retiredStreams = Jdbc.rows(rig, "select * from retired_streams");
        retiredStreams.forEach(row -> row.put("contract_id", row.get("contract_id") + "#" + row.remove("retired_at")));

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

        assertThat(events()).containsExactlyInAnyOrderElementsOf(events);
        assertThat(Jdbc.count(rig, "events where retired")).isEqualTo(retired).isPositive();

        Cli.run(rig, "cursor", "reset", "--force").succeeded();
        assertThat(Jdbc.count(rig, "events where not retired")).isZero();
        assertThat(events()).containsExactlyInAnyOrderElementsOf(events);
        assertHolds("watches where retired_at > 0", positions);
        assertHolds("failed_events", before.get("failed_events"));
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
        Jdbc.execute(rig, "update contracts set rpc_cursor = null, start_ledger = first_ledger");
        rig.emitClaims(5, 5);
        rig.start();
        rig.until(() -> assertThat(
                        rig.count("readers where kind = 'DECODING' and (version = '' or seq < " + Reader.LIVE + ")"))
                .isZero());
        rig.settle();

        ObjectNode fingerprints =
                RELEASE.answers().withObjectProperty("fingerprints").without(REDEFINED);
        assertSame(
                "fingerprints",
                Answers.fingerprints(
                        rig,
                        "select watch_key as contract_id, version as decoded_with from watches w join readers on watch = w.id where kind = 'DECODING'"),
                fingerprints);
        assertThat(rig.count("events where not retired")).isEqualTo(stored + 1);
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

    private List<Map<String, String>> inBoth(String columns, String table) throws SQLException {
        return Jdbc.rows(
                rig,
                "select " + columns + " from " + table + " union all select " + columns + " from retired_" + table);
    }

    private static String describe(Map<String, String> old) {
        return Stream.of(
                                "seq",
                                "contract_id",
                                "event_id",
                                "ledger",
                                "closed_at",
                                "tx_hash",
                                "name",
                                "topics_xdr",
                                "value_xdr")
                        .map(old::get)
                        .toList()
                + " about " + StoredEvent.subjectOf(old.get("subject"));
    }

    private List<String> events() {
        return EventSlice.read(rig.database(), new Where(), "seq", 1000, Integer.MAX_VALUE).events().stream()
                .map(event -> Arrays.asList(
                                event.seq(),
                                event.raw().contractId(),
                                event.raw().key(),
                                event.raw().ledger(),
                                event.raw().closedAt().toEpochMilli(),
                                event.raw().txHash(),
                                event.name(),
                                String.join(",", event.raw().topics()),
                                event.raw().value())
                        + " about " + event.subject())
                .toList();
    }
}
