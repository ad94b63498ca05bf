package io.sorobanrelay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolsTest {
    @TempDir
    Path dir;

    @Test
    void replayCountsClampsAndSendsWithoutADatabase() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withBot()) {
            EventId first = rig.emitClaims(1, 3).get(0).id();
            rig.emit(
                    MockEvent.of(World.MARKET, "oracle_changed", List.of(), Vals.u32(1)),
                    MockEvent.of(World.MARKET, "novel", List.of(), Vals.u32(1)));
            rig.emitClaims(4, 4);
            JsonNode dry = Cli.run(
                            rig, "replay", "--from", "1", "--to", "200002", "--cap", "2", "--show", "1", "--json")
                    .json();
            assertThat(dry.path("totals"))
                    .hasToString(
                            "{\"events\":5,\"sent\":0,\"skipped\":1,\"capped\":1,\"adminLogged\":1,\"duplicates\":0}");
            assertThat(Stream.of(
                                    "/format",
                                    "/dryRun",
                                    "/targets/0/startClamped",
                                    "/targets/0/eventLog/0/payload/eventName")
                            .map(key -> dry.at(key).asText()))
                    .containsExactly("mimir-replay-v1", "true", "true", "novel");
            assertThat(rig.posts).isEmpty();

            AtomicBoolean throttled = new AtomicBoolean();
            rig.telegram.intercept((method, request, exchange) -> {
                if (throttled.getAndSet(true)) {
                    return false;
                }
                MockTelegram.refuse(exchange, 429, "Too Many Requests", Map.of("retry_after", 1));
                return true;
            });
            JsonNode sent = Cli.run(
                            rig,
                            "replay",
                            "--from",
                            first.toString(),
                            "--to",
                            "999999",
                            "--contract",
                            "market",
                            "--send",
                            "--json")
                    .json();
            assertThat(sent.path("toLedger").asLong()).isEqualTo(200_003);
            assertThat(rig.claims()).containsExactly(2L, 3L, 4L);
            assertThat(dir.resolve("data")).doesNotExist();

            Cli.run(rig, "replay").assertFailed(2, "--from");
            Cli.run(rig, "replay", "--from", "9", "--to", "8").assertFailed(2, "--to");
            Cli.run(rig, "replay", "--from", "soon").assertFailed(2, "ledger number or a cursor");
            Cli.run(rig, "replay", "--from", "999999").assertFailed(1, "past the chain's tip");
            rig.set("BOT_TOKEN=");
            Cli.run(rig, "replay", "--from", "9", "--send").assertFailed(1, "BOT_TOKEN is required");
        }
    }

    @ParameterizedTest
    @EachDialect
    void deadLettersAreListedRetriedAndPurgedWhileTheServiceRuns(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).withBot().start("DEAD_LETTER_MAX_ATTEMPTS=1")) {
            rig.refuseTelegram("sendMessage", 400, "Bad Request: message is too long");
            rig.emitClaims(1, 4);
            rig.settle();
            rig.telegram.intercept(Interceptor.NONE);
            assertThat(Cli.run(rig, "dead-letters", "list").out())
                    .contains("claim_created of ledger 200001 to chat -…7890", "too long", "4 dead letters");
            List<String> ids =
                    Cli.run(rig, "dead-letters", "list", "--json").json().findValuesAsText("id");
            Cli.run(rig, "dead-letters", "retry", ids.get(2)).succeeded();
            Cli.run(rig, "dead-letters", "purge", ids.get(0)).succeeded();
            Cli.run(rig, "dead-letters", "purge", "777").assertFailed(1, "not every id");
            assertThat(Cli.run(rig, "dead-letters", "retry").out()).contains("2 dead letters queued again");
            rig.settle();
            assertThat(rig.claims()).containsExactly(3L, 2L, 4L);
            assertThat(rig.count("outbox")).isZero();
        }
    }

    @Test
    void theDoctorNamesEachFaultAndItsCure() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withBot()) {
            rig.emit(World.MIMIR.claimCreated(1, "a"), World.MIMIR.deposited(1, 1));
            assertThat(Cli.run(rig, "doctor").succeeded().out())
                    .contains(
                            "ok    contract squad",
                            "ok    database",
                            "@mock_relay_bot",
                            "ok    chat -…7890",
                            "All is well");
            assertThat(dir.resolve("data")).doesNotExist();
            rig.refuseTelegram("getChat", 400, "Bad Request: chat not found");
            rig.set("WATCH_CONTRACT_IDS=" + Vals.contract("absent"), "DATABASE_URL=postgresql://me@127.0.0.1:9/app");
            Cli sick = Cli.run(rig, "doctor");
            assertThat(sick.out())
                    .contains(
                            "this network has no contract",
                            "FAIL  database",
                            "chat not found",
                            "add the bot to the chat",
                            "3 checks failed");
            assertThat(sick.exitCode()).isOne();
            rig.refuseTelegram("getMe", 401, "Unauthorized");
            rig.set("NETWORK=mainnet", "DATABASE_URL=");
            assertThat(Cli.run(rig, "doctor").out()).contains("but the settings name", "@BotFather", "2 checks failed");
            rig.set("PORT=x");
            assertThat(Cli.run(rig, "doctor").out()).contains("FAIL  settings", "PORT must be");
            assertThat(rig.posts).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replay",
                "audit",
                "doctor",
                "status",
                "healthcheck",
                "cursor",
                "cursor backup",
                "cursor restore",
                "cursor seed",
                "cursor reset",
                "dead-letters",
                "dead-letters retry"
            })
    void everyToolHasHelp(String command) {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withBot()) {
            assertThat(Cli.run(rig, (command + " --help").split(" ", -1))
                            .succeeded()
                            .out())
                    .startsWith("Usage: relay " + command);
        }
    }
}
