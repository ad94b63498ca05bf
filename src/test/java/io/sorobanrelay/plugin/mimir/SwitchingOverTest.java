package io.sorobanrelay.plugin.mimir;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taking over from the Mimir bot, and handing back to it. */
@Tag("long")
class SwitchingOverTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'version':1,'targets':{'market':{'cursor':'@','lastEventLedger':5,'recentEventIds':['@','1:ab:2']},'squad':{'cursor':null}}}",
                "\uFEFF{'targets':{'market':{'cursor':'@'}}}\r\n",
                "{'market':{'cursor':'@'}}",
                "{'market':'@','squad':null}"
            })
    void everythingAfterTheBotsCursorIsAnnouncedOnce(String form) throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write(
                    "cursor.json",
                    form.replace('\'', '"')
                            .replace("@", rig.emitClaims(1, 4).get(1).id().toString()));
            rig.write(
                    "contracts/mimir-market.yaml",
                    "tables: {made: {event: claim_created, key: {by: creator}, count: claims}}");
            rig.chain.close(World.START + 5000, List.of());
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(3L, 4L);
            rig.until(() -> assertThat(rig.getJson("/tables/mimir-market/made")
                            .path("fromLedger")
                            .asLong())
                    .isGreaterThanOrEqualTo(World.START));
            assertThat(rig.contract("mimir-market").path("fromLedger").isNull())
                    .as("it does not claim the whole chain")
                    .isTrue();
            rig.stop();
            Cli.run(rig, "cursor", "reset", "--force").succeeded();
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(3L, 4L);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"version\":1,\"targ",
                "{\"version\":2,\"targets\":{}}",
                "{\"version\":1,\"targets\":[]}",
                "{\"market\":7}"
            })
    void aCorruptOrFutureFileIsQuarantinedAndNeverRestored(String text) throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            Path file = rig.write("cursor.json", text);
            Cli.run(rig, "cursor", "restore", "--from", file.toString(), "--force")
                    .assertFailed(1, "is not a cursor file");
            rig.start().settle();
            assertThat(file).doesNotExist();
            assertThat(dir.resolve("data/cursor.json.corrupt.2026-08-21T10-00-00-000Z"))
                    .hasContent(text);
        }
    }

    @Test
    void theBotsUnsentMessagesGoFirstAndOnlyOnce() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            ObjectNode queue = Json.object().put("version", 1);
            queue.putArray("entries")
                    .addObject()
                    .put("id", "market:9:claim_created:0a")
                    .put("source", "market")
                    .put("ledger", 9)
                    .put("eventName", "claim_created")
                    .put(
                            "text",
                            "🆕 *New claim* `\\#1`\nStake: 2\\.5 <a\\_b>\n_ledger 9_ · [tx](https://x.test/tx/1) *cut");
            Path file = rig.write("dead-letter.json", queue.toString());
            rig.emitClaims(2, 2);
            rig.start().settle();
            rig.restart().settle();
            assertThat(rig.claims()).containsExactly(1L, 2L);
            assertThat(rig.posts.get(0).request().path("text").asText())
                    .isEqualTo(
                            "🆕 <b>New claim</b> <code>#1</code>\nStake: 2.5 &lt;a_b&gt;\n<i>ledger 9</i> · <a href=\"https://x.test/tx/1\">tx</a> <b>cut</b>");
            assertThat(file).doesNotExist();
        }
    }

    @ParameterizedTest
    @EachDialect
    void aBackupStopsBeforeWhatWaitsAndRestoringItRepeatsNothing(Dialect dialect) throws IOException {
        try (Rig rig = new Rig(dir, dialect).start()) {
            rig.emitClaims(1, 2);
            rig.settle();
            rig.refuseTelegram("sendMessage", 502, "Bad Gateway");
            EventId waiting = rig.emitClaims(3, 4).get(0).id();
            rig.untilCaughtUp();
            String backup = dir.resolve("backup.json").toString();
            assertThat(Cli.run(rig, "cursor", "backup", "--out", backup)
                            .succeeded()
                            .out())
                    .contains("2 targets")
                    .doesNotContain("0000");
            Cli.run(rig, "cursor", "backup", "--out", backup).assertFailed(1, "--force");
            JsonNode targets = World.json(Files.readString(Path.of(backup))).path("targets");
            assertThat(targets.at("/market/cursor").asText())
                    .isEqualTo(waiting.previous().toString());
            assertThat(targets.at("/squad/cursor").asText())
                    .isEqualTo(EventId.endOf(waiting.ledger()).toString());

            Cli.run(rig, "cursor", "restore", "--from", backup, "--force").assertFailed(1, "running");
            rig.stop();
            Cli.run(rig, "cursor", "restore", "--from", backup).assertFailed(1, "--force");
            Cli.run(rig, "cursor", "restore", "--from", backup, "--force").succeeded();
            assertThat(rig.count("watches where rpc_cursor = '" + waiting.previous() + "'"))
                    .isOne();
            rig.telegram.intercept(Interceptor.NONE);
            rig.start().settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 4));
        }
    }

    @Test
    void seedOnlyWritesAFile() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            Cli.run(rig, "cursor", "seed").succeeded();
            Cli.run(rig, "cursor", "seed", "--empty").assertFailed(1, "--force");
            Cli.run(rig, "cursor", "seed", "--empty", "--force").succeeded();
            assertThat(dir.resolve("data").toFile().list()).containsExactly("cursor.json");
            assertThat(World.json(Files.readString(dir.resolve("data/cursor.json")))
                            .at("/targets/market/cursor")
                            .isNull())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EachDialect
    void afterARollbackASecondSwitchPostsNothingThatTheBotHas(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect);
                Receiver receiver = new Receiver()) {
            rig.start("WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET)
                    .emitClaims(1, 1);
            rig.settle();
            rig.refuseTelegram("sendMessage", 502, "Bad Gateway");
            rig.emitClaims(2, 2);
            rig.untilCaughtUp();
            rig.stop();

            // The bot goes on from the backup: it posts 2 and 3, and fails to post 4.
            rig.write(
                    "cursor.json",
                    "{\"version\":1,\"targets\":{\"market\":{\"cursor\":\""
                            + rig.emitClaims(3, 5).get(1).id() + "\"}}}");
            rig.write(
                    "dead-letter.json",
                    "{\"version\":1,\"entries\":[{\"source\":\"market\",\"text\":\"claim \\\\#4\"}]}");
            rig.telegram.intercept(Interceptor.NONE);
            rig.start().settle();
            rig.restart().settle();
            assertThat(rig.claims()).containsExactly(1L, 4L, 5L);
            assertThat(receiver.calls.stream()
                            .map(call -> call.event().at("/fields/claim_id").asLong())
                            .distinct())
                    .isEqualTo(World.ids(1, 5));
        }
    }

    @Test
    void whatTheBotPostedStaysOutOfChatsThroughAnEditAndAResetForgetsIt() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.start().settle();
            rig.stop();
            // The bot's RPC was ahead of this one, so the relay meets these events only later.
            long ahead = rig.chain.window().latest() + 50;
            rig.write("cursor.json", "{\"market\": \"" + EventId.endOf(ahead) + "\"}");
            rig.start().settle();
            rig.write("contracts/mimir-market.yaml", "events: {withdrawal: {silent: true}}");
            rig.until(() -> assertThat(rig.log()).contains("the edit is in force"));
            rig.emitClaims(1, 1);
            rig.chain.close(ahead, List.of());
            rig.emitClaims(2, 2);
            rig.settle();
            assertThat(rig.claims()).containsExactly(2L);

            rig.stop();
            Cli.run(rig, "cursor", "reset", "--force").succeeded();
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(2L, 1L, 2L);
        }
    }

    @Test
    void aBackfillLeavesTheFirstPositionsToTheBotsCursorFile() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("cursor.json", "{\"market\": \"" + EventId.endOf(World.START) + "\"}");
            Cli.run(rig, "backfill").assertFailed(1, "start `./relay run` once first");
        }
    }

    @ParameterizedTest
    @EachDialect
    void aBackupCanBeRestoredOnAFreshVolume(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            Path backup = rig.write(
                    "backup.json",
                    "{\"market\": \"" + rig.emitClaims(1, 2).get(0).id() + "\"}");
            rig.chain.close(World.START + 500, List.of());
            Cli.run(rig, "cursor", "restore", "--from", backup.toString()).succeeded();
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(2L);
        }
    }
}
