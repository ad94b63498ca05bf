package io.sorobanrelay.serve.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.platform.ops.Audit;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HealthTest {
    @TempDir
    Path dir;

    @Test
    void anIdleServiceIsSilentAndEveryReportAgrees() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            Cli.run(rig, "status").assertFailed(1, "there is no snapshot");
            rig.chain.keepTipFresh(false);
            rig.set("HEALTH_STALE_MS=0");
            rig.start().emitClaims(1, 2);
            rig.settle();
            String logged = rig.log();
            long cycles = rig.poller().path("cycles").asLong();
            rig.until(() -> assertThat(
                            Cli.run(rig, "--status").json().path("cycles").asLong())
                    .isGreaterThan(cycles + 5));
            assertThat(rig.log()).isEqualTo(logged).containsPattern("\"correlationId\":\"[0-9a-f-]{36}\"");

            JsonNode status = Cli.run(rig, "status").json();
            assertThat(status.fieldNames())
                    .toIterable()
                    .contains(
                            "schemaVersion",
                            "generatedAt",
                            "uptimeMs",
                            "running",
                            "network",
                            "pollIntervalMs",
                            "maxNotificationsPerCycle",
                            "lastPollAt",
                            "lastSuccessAt",
                            "oldestLedger",
                            "cursorRewinds",
                            "consecutiveFailures",
                            "lastError");
            assertThat(Stream.of("/chatId", "/rpcUrl", "/notificationsSent", "/targets/0/cursor")
                            .map(key -> status.at(key).asText()))
                    .containsExactly(
                            "-…7890", rig.rpc.url(), "2", EventId.endOf(200_001).toString());
            JsonNode poller = rig.getJson("/healthz").path("poller");
            assertThat(poller.at("/targets/0/cursorPreview").asText())
                    .isEqualTo(EventId.endOf(200_001).toString().substring(0, 24) + "…");
            assertThat(poller.path("emptyPages").asInt()).isGreaterThan(4);
            assertThat(poller.path("chainClockSkewMs").asLong()).isGreaterThan(4000);
            assertThat(rig.getJson("/health/live").path("status").asText()).isEqualTo("live");

            String metrics = rig.get("/metrics").body();
            assertThat(metrics).contains("relay_delivery_seconds_count 2");
            assertThat(Pattern.compile("relay_\\w+")
                            .matcher(Files.readString(Path.of("data/examples/prometheus/alerts.yml")))
                            .results())
                    .hasSizeGreaterThan(9)
                    .allSatisfy(name -> assertThat(metrics).containsPattern("\n" + name.group() + "[ {]"));

            rig.stop();
            assertThat(Cli.run(rig, "run", "--status").json().path("running").asBoolean(true))
                    .isFalse();
            Files.writeString(dir.resolve("data/status.json"), "{\"cut");
            Cli.run(rig, "status").assertFailed(1, "not a valid snapshot");
        }
    }

    @Test
    void aStuckDestinationIsDegradedWithItsCauseAndTheProbeSaysSo() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start()) {
            rig.set("PORT=" + URI.create(rig.url()).getPort());
            rig.refuseTelegram("sendMessage", 502, "Bad Gateway");
            rig.emitClaims(1, 1);
            rig.until(() ->
                    assertThat(rig.poller().path("notificationsFailed").asInt()).isPositive());
            Cli.run(rig, "healthcheck").succeeded();
            rig.clock.advance(Duration.ofMinutes(3));
            rig.untilHealth(503, "chat -…7890 has taken nothing", "502");
            Cli.run(rig, "healthcheck").assertFailed(1, "502");
            rig.telegram.intercept(Interceptor.NONE);
            rig.untilHealth(200);
            rig.stop();
            Cli.run(rig, "healthcheck").assertFailed(1, "nothing answers");
        }
    }

    @ParameterizedTest
    @EnumSource
    void storageThatRefusesWritesIsReportedLosesNothingAndClears(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start()) {
            Runnable mend = rig.refuse("insert", "events");
            rig.emitClaims(1, 3);
            rig.untilHealth(503, "planted fault");
            assertThat(rig.poller().path("persistentVolumeAvailable").asBoolean(true))
                    .isFalse();
            mend.run();
            rig.settle();
            rig.untilHealth(200);
            assertThat(rig.claims()).isEqualTo(World.ids(1, 3));
        }
    }

    @Test
    void theDiagnosticsNeedATokenOrALoopbackBind() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start()) {
            assertThat(rig.get("/health/diag").body()).contains("Soroban Relay", "INFO listening on");
            assertThat(rig.restart("METRICS_TOKEN=let-me-in-please")
                            .get("/health/diag")
                            .statusCode())
                    .isEqualTo(401);
            assertThat(rig.get("/health/diag", "Authorization", "Bearer let-me-in-please")
                            .statusCode())
                    .isEqualTo(200);
            assertThat(rig.restart("METRICS_TOKEN=", "LOG_BUFFER_LINES=0")
                            .get("/health/diag")
                            .statusCode())
                    .isEqualTo(404);
            String wide =
                    rig.restart("LOG_BUFFER_LINES=9", "HOST=0.0.0.0").url().replace("0.0.0.0", "127.0.0.1");
            assertThat(rig.request("GET", wide + "/health/diag").body())
                    .contains("set OPS_TOKEN")
                    .doesNotContain("INFO");
        }
    }

    @Test
    void theAuditTrailIsRedactedWhenRecordedAndBoundedOnDisk() throws IOException {
        try (World world = new World(dir, Dialect.SQLITE, new MovableClock())) {
            assertThat(Cli.run(world, "audit", "--json").json().path("total").asInt(-1))
                    .isZero();
            Audit audit = Ops.of(world.config(), new MovableClock()).audit();
            IntStream.range(0, 20_000)
                    .forEach(i -> audit.record(AuditKind.EVENT_SKIPPED, "market", "word ".repeat(50)));
            Path file = dir.resolve("data/audit.jsonl");
            Files.writeString(file, "garbage\n{\"v\":2,\"t\":1,\"kind\":\"boot\"}\n", StandardOpenOption.APPEND);
            audit.record(
                    AuditKind.SEND_FAILED,
                    null,
                    "S" + "A".repeat(55) + " https://x.test/key password=pw " + "z".repeat(40) + "\n" + World.MARKET
                            + " " + World.TOKEN);
            assertThat(dir.resolve("data").toFile().listFiles())
                    .hasSize(2)
                    .allMatch(kept -> kept.length() < Audit.MAX_FILE_BYTES + 1000);
            JsonNode stats =
                    Cli.run(world, "audit", "--json", "--file", file.toString()).json();
            assertThat(stats.at("/lastError/detail").asText())
                    .isEqualTo("[redacted:secret key] [redacted:url] password=[redacted] [redacted:long token] "
                            + World.MARKET + " [redacted]");
            assertThat(Stream.of("total", "skippedEvents", "sendFailures", "unreadableLines")
                            .map(key -> stats.path(key).asInt()))
                    .containsExactly(500, 499, 1, 2);
            assertThat(Cli.run(world, "audit", "--tail", "2").out())
                    .contains("older entries are not shown")
                    .hasLineCount(6);
            world.set("AUDIT_FILE=", "DATA_DIR=" + dir.resolve("off"));
            Ops.of(world.config(), new MovableClock()).audit().record(AuditKind.BOOT, null, "");
            assertThat(dir.resolve("off")).doesNotExist();
        }
    }

    @Test
    void withTheMirrorAloneAnRpcThatIsDownAtStartIsNamedButStillAnswers200() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.withoutMimir();
            rig.rpc.fail("getHealth", RpcFault.HTTP_500, Integer.MAX_VALUE);
            rig.launch("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT, "STARTUP_HEALTH_RETRY_MS=20");
            rig.untilHealth(200, "waiting for the RPC", "HTTP 500");
            rig.rpc.fail("getHealth", RpcFault.HTTP_500, 0);
            rig.until(() ->
                    assertThat(rig.getJson("/health").path("status").asText()).isEqualTo("ok"));
        }
    }
}
