package io.sorobanrelay.ingest.poll;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecoveryTest {
    @TempDir
    Path dir;

    private static String cursor(Rig rig) {
        return rig.rows("select rpc_cursor from watches").get(0).textOrNull("rpc_cursor");
    }

    private Rig caughtUp(Dialect dialect) {
        Rig rig = new Rig(dir, dialect).start("SQUAD_CONTRACT_ID=", "INDEXER_BACKOFF_MAX_MS=1000");
        rig.emitClaims(1, 1);
        rig.settle();
        return rig;
    }

    private static void refuseRange(Rig rig, Supplier<String> message) {
        rig.rpc.intercept((method, params, exchange) -> {
            if (method.equals("getEvents")) {
                LoopbackServer.reply(
                        exchange,
                        200,
                        Json.object()
                                .set("error", Json.object().put("code", -32600).put("message", message.get())));
            }
            return method.equals("getEvents");
        });
    }

    @ParameterizedTest
    @EachDialect
    void anExpiredCursorResumesFromTheFloorAndReportsTheGapOnce(Dialect dialect) {
        try (Rig rig = caughtUp(dialect)) {
            rig.stop();
            rig.emitClaims(2, 2);
            rig.chain.close(World.START + 500, List.of(World.MIMIR.claimCreated(3, "crypto")));
            rig.chain.retain(100);
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(1L, 3L);
            rig.untilHealth(200);
            rig.until(() ->
                    assertThat(rig.poller().path("lastRestartGap").isObject()).isTrue());
            JsonNode poller = rig.poller();
            assertThat(List.of(
                            poller.path("cursorRewinds").asInt(),
                            poller.path("restartGaps").asInt(),
                            poller.at("/lastRestartGap/missedLedgers").asInt(),
                            poller.at("/targets/0/gapLedgers").asInt()))
                    .containsExactly(1, 1, 398, 398);
            assertThat(Cli.run(rig, "audit").out()).contains("stale_cursor market the cursor was 399 ledgers below");
        }
    }

    @Test
    void aCursorAtTheEndOfTheLedgerBeforeTheFloorMissedNothing() {
        try (Rig rig = caughtUp(Dialect.SQLITE)) {
            rig.stop();
            rig.emitClaims(2, 2);
            rig.chain.retain(0);
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(1L, 2L);
            assertThat(rig.poller().path("restartGaps").asInt()).isZero();
        }
    }

    @Test
    void aGapMakesTheMirrorReadTheChain() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            StreamHistory history = new StreamHistory(rig.chain, 3);
            rig.withoutMimir();
            rig.start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT);
            rig.chain.run(time -> history.calls(30, time));
            rig.untilCaughtUp();
            rig.stop();

            rig.chain.run(time -> List.of(history.contract.transfer(BigInteger.ZERO, Vals.account("new"))));
            rig.chain.close(World.START + 500, List.of());
            rig.chain.retain(100);
            rig.start()
                    .until(() -> assertThat(StreamHistory.listAll(rig, rig.url() + "/streams?limit=100"))
                            .isEqualTo(history.expected(rig.now())));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'startLedger must be within the ledger range: 1 - 199990', ledgers behind the cursor, false",
        "'startLedger must be within the ledger range: 200005 - 200009', getHealth still lists it, true",
        "'startLedger must be within the ledger range: 1 - 200009', although it says, true",
        "'startLedger must be within the ledger range: 1 - 50', ledgers behind the cursor, false",
        "db read failed for requested parameter, db read failed, false"
    })
    void noOtherRefusalMovesTheCursor(String message, String explanation, boolean stale) {
        try (Rig rig = caughtUp(Dialect.SQLITE)) {
            String before = cursor(rig);
            refuseRange(rig, () -> message);
            rig.until(() -> assertThat(rig.log()).contains("5 polls in a row have failed"));
            assertThat(rig.poller().at("/lastError/message").asText()).contains(explanation);
            assertThat(rig.poller().at("/targets/0/cursorStale").asBoolean()).isEqualTo(stale);
            assertThat(cursor(rig)).isEqualTo(before);
            rig.rpc.intercept(Interceptor.NONE);
            rig.untilHealth(200);
        }
    }

    @Test
    void anRpcThatRefusesItsOwnFloorGetsThreeRewinds() {
        try (Rig rig = caughtUp(Dialect.SQLITE)) {
            refuseRange(rig, () -> {
                rig.chain.retain(1);
                rig.chain.close(rig.chain.window().latest() + 10, List.of());
                return "startLedger must be within the ledger range: "
                        + rig.chain.window().oldest() + " - "
                        + rig.chain.window().latest();
            });
            rig.untilHealth(503, "operator action is required");
            assertThat(rig.poller().path("cursorRewinds").asInt()).isEqualTo(3);
            assertThat(rig.poller().path("restartGaps").asInt()).isOne();
            assertThat(rig.poller().at("/targets/0/rewindFromLedger").asLong()).isGreaterThan(World.START);
        }
    }

    @Test
    void aCursorThatDoesNotMoveWhileTheTipDoesIsStalled() {
        try (Rig rig = caughtUp(Dialect.SQLITE)) {
            rig.rpc.intercept((method, params, exchange) -> {
                ObjectNode reply = rig.rpc.reply(method, params);
                reply.withObject("/result").set("cursor", params.at("/pagination/cursor"));
                LoopbackServer.reply(exchange, 200, reply);
                return true;
            });
            rig.chain.close(World.START + 10, List.of());
            rig.untilHealth(503, "has not moved");
            assertThat(rig.poller().at("/targets/0/cursorStalled").asBoolean()).isTrue();
            rig.rpc.intercept(Interceptor.NONE);
            rig.untilHealth(200);
            assertThat(rig.log()).containsOnlyOnce("CURSOR STALLED");
        }
    }

    @ParameterizedTest
    @EachDialect
    void afterANetworkResetTheCommandThatHealthNamesStartsCold(Dialect dialect) {
        try (Rig rig = caughtUp(dialect)) {
            rig.chain.reset();
            rig.untilHealth(503, "reset", "./relay cursor reset --force");
            Cli.run(rig, "cursor", "reset").assertFailed(2, "confirm with --force");
            Cli.run(rig, "cursor", "reset", "--force").assertFailed(1, "running");
            rig.stop();
            assertThat(Cli.run(rig, "cursor", "reset", "--contract", "market", "--force")
                            .succeeded()
                            .out())
                    .contains("1 event set aside");
            // The new chain gives this event the id that the old one had.
            rig.chain.close(World.START, List.of());
            rig.emitClaims(2, 2);
            rig.start().settle();
            assertThat(rig.claims()).containsExactly(1L, 2L);
            assertThat(
                            rig.count(
                                    "events kept join events fresh using (ledger, place) where kept.retired and not fresh.retired"))
                    .isOne();
        }
    }
}
