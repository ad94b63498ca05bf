package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Today's code on the databases that a release wrote, held to what that release answered. */
class UpgradeTest {
    private static final Release RELEASE = Release.FIRST;
    private static final List<String> RESET_TABLES = List.of("contracts", "events", "streams", "failed_events");

    /** Nobody can rely on these: the route is the reply cache's. */
    private static final Set<String> NOT_PROMISED = Set.of("route http-recall");

    /** The contracts whose built-in definitions have gained fields or events, and so read stored events again. */
    private static final List<String> REDEFINED = List.of(History.TOKEN, World.SQUAD, World.MARKET);

    @TempDir
    Path dir;

    private final Receiver receiver = new Receiver();
    private Rig rig;

    private void load(Dialect dialect) throws Exception {
        rig = new Rig(dir, dialect);
        rig.clock.set(RELEASE.began());
        new History(rig, rig.clock).playAll();
        History.configure(rig, RELEASE, receiver);
        RELEASE.load(rig, dialect);
        // The recording took real minutes, and its rows have those times.
        rig.clock.advance(Duration.ofMinutes(10));
        rig.emit();
    }

    @AfterEach
    void stop() {
        receiver.close();
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void releasedMigrationsAreUnchanged() throws Exception {
        assertThat(RELEASE.answers().get("migrations").properties())
                .isNotEmpty()
                .allSatisfy(file -> {
                    try (InputStream text = getClass().getResourceAsStream("/" + file.getKey())) {
                        assertThat(DigestUtils.sha256Hex(text))
                                .as(file.getKey())
                                .isEqualTo(file.getValue().asText());
                    }
                });
    }

    @Test
    void everySettingCommandAndFlagIsStillThere() throws Exception {
        rig = new Rig(dir, Dialect.SQLITE);
        Set<String> names = Names.ofCommands(
                arguments -> Cli.run(rig, arguments).succeeded().out());
        names.addAll(Names.ofSettings());

        assertThat(released(false))
                .isNotEmpty()
                .filteredOn(name -> !names.contains(name))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void migratingKeepsEveryRowAndAResetSetsThemAsideWhole(Dialect dialect) throws Exception {
        load(dialect);
        Map<String, List<Map<String, String>>> before = new HashMap<>();
        for (String table : RESET_TABLES) {
            before.put(table, Jdbc.rows(rig, "select * from " + table));
            before.put("retired_" + table, Jdbc.rows(rig, "select * from retired_" + table));
        }
        // The upgrade clears this mark, so that stored events get their fields.
        before.get("contracts").forEach(row -> row.replace("decoded_with", null));
        before.put("outbox", Jdbc.rows(rig, "select * from outbox"));
        before.put("chat_moves", Jdbc.rows(rig, "select * from chat_moves"));
        before.put("control", Jdbc.rows(rig, "select last_seq, pruned_seq, adopted, network from control"));

        Cli.run(rig, "migrate").succeeded();
        for (var table : before.entrySet()) {
            assertHolds(table.getKey(), table.getValue());
        }

        Cli.run(rig, "cursor", "reset", "--force").succeeded();
        for (String table : RESET_TABLES) {
            assertThat(Jdbc.count(rig, table)).as(table).isZero();
            assertHolds(
                    "retired_" + table + " where contract_id <> '" + History.RETIRED_STREAMS + "'", before.get(table));
            assertHolds(
                    "retired_" + table + " where contract_id = '" + History.RETIRED_STREAMS + "'",
                    before.get("retired_" + table));
        }
        assertHolds("outbox", before.get("outbox"));
    }

    @ParameterizedTest
    @EnumSource
    void pagesCursorsFeedPositionsAndNamesAreAsReleased(Dialect dialect) throws Exception {
        load(dialect);
        Names.provokeWarnings(rig);
        rig.withJmx().withBot();
        rig.start().settle();
        rig.until(
                () -> assertThat(rig.getJson("/status").get("failedEventCount").asInt())
                        .as("stream events that await their retry")
                        .isZero());

        assertThat(RELEASE.answers().get("pages").properties()).isNotEmpty().allSatisfy(page -> {
            assertSame(page.getKey(), rig.getJson(page.getKey()), page.getValue());
        });
        assertThat(RELEASE.answers().get("feeds").properties()).isNotEmpty().allSatisfy(position -> {
            try (Feed feed = new Feed(rig.url() + "/events/stream", "Last-Event-ID", position.getKey())) {
                rig.until(() -> assertThat(Answers.heard(feed)).containsExactlyElementsOf(position.getValue()));
            }
        });
        assertThat(rig.get("/health/diag").body())
                .as("the recent log, which leaves requests out")
                .contains("following ")
                .doesNotContain("GET /events");

        Names.provokeFailures(
                rig, rig.now(), words -> rig.until(() -> assertThat(rig.log()).contains(words)));
        rig.until(() -> {
            Set<String> names = Names.ofService(rig, rig.url(), rig.log(), ManagementFactory.getPlatformMBeanServer());
            assertThat(released(true))
                    .isNotEmpty()
                    .filteredOn(name -> !names.contains(name))
                    .isEmpty();
        });
    }

    @ParameterizedTest
    @EnumSource
    void waitingMailGoesOutOnceAsItWasAndDeadLettersCanBeRetried(Dialect dialect) throws Exception {
        load(dialect);
        rig.start().settle();
        assertMail("waitingMail");
        assertThat(rig.claims(History.MOVED_CHAT)).containsExactly(3L, 4L);

        rig.posts.clear();
        receiver.calls.clear();
        Cli.run(rig, "dead-letters", "retry").succeeded();
        rig.settle();
        assertMail("deadLetters");
        assertThat(rig.count("outbox")).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void readingAndDecodingEverythingAgainAnnouncesOnlyWhatIsNew(Dialect dialect) throws Exception {
        load(dialect);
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
        ObjectNode mail = Answers.mail(rig, receiver);
        for (String queue : List.of("chat " + History.MOVED_CHAT, "webhook mimir-market")) {
            assertThat(mail.withArrayProperty(queue).remove(2))
                    .as("the new claim for " + queue)
                    .isNotNull();
        }
        assertMail(mail, "waitingMail");
    }

    private static List<String> released(boolean ofService) throws Exception {
        return RELEASE.names().stream()
                .filter(name -> name.matches("(command|setting) .*") != ofService && !NOT_PROMISED.contains(name))
                .toList();
    }

    /** In the columns that those rows have. */
    private void assertHolds(String from, List<Map<String, String>> rows) throws Exception {
        String columns = String.join(", ", rows.get(0).keySet());
        assertThat(Jdbc.rows(rig, "select " + columns + " from " + from))
                .as(from)
                .containsExactlyInAnyOrderElementsOf(rows);
    }

    private void assertMail(String part) throws Exception {
        assertMail(Answers.mail(rig, receiver), part);
    }

    private static void assertMail(ObjectNode mail, String part) throws Exception {
        JsonNode recorded = RELEASE.answers().get(part);
        assertThat(mail.fieldNames()).toIterable().as("those who got mail").allMatch(recorded::has);
        assertSame(part, mail, recorded);
    }

    private static void assertSame(String what, JsonNode answer, JsonNode recorded) {
        assertThat((Object) Answers.asFarAs(recorded, answer)).as(what).isEqualTo(recorded);
    }
}
