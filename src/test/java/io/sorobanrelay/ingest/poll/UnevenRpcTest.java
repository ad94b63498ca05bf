package io.sorobanrelay.ingest.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.Main;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.TcpRelay;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** RPCs as they are deployed: balanced over unequal nodes, frozen, failing, throttling and closing connections. */
@Tag("long")
class UnevenRpcTest {
    private static final String OWN = Vals.contract("own");

    @TempDir
    Path dir;

    private static MockEvent ping(long n) {
        return MockEvent.of(OWN, "ping", List.of(), Vals.u64(n));
    }

    private static int port(MockRpc rpc) {
        return URI.create(rpc.url()).getPort();
    }

    private Rig watching(int contracts) {
        Rig rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        rig.set(
                "BOT_TOKEN=",
                "WATCH_CONTRACT_IDS=" + OWN
                        + IntStream.range(1, contracts)
                                .mapToObj(n -> "," + Vals.contract("c" + n))
                                .collect(Collectors.joining()));
        return rig;
    }

    private static AtomicInteger countRequests(Rig rig) {
        AtomicInteger requests = new AtomicInteger();
        rig.rpc.intercept((method, params, exchange) -> requests.incrementAndGet() < 0);
        return requests;
    }

    @Test
    void aNodeWithADayOfHistoryBehindABalancerCostsNoLedger() throws IOException {
        MockChain day = new MockChain(Network.TESTNET, new MovableClock());
        try (Rig rig = watching(1);
                MockRpc forgetful = new MockRpc(day, 0)) {
            for (int n = 1; n <= 100; n++) {
                rig.chain.close(World.START + n * 1000L, List.of(ping(n)));
                day.close(World.START + n * 1000L, List.of(ping(n)));
            }
            day.retain(17_280);
            // It keeps a client with one node for a connection's life, and gives the first and most others to the
            // worst.
            AtomicInteger connections = new AtomicInteger();
            try (TcpRelay balancer =
                    new TcpRelay(() -> port(connections.incrementAndGet() % 4 == 0 ? rig.rpc : forgetful))) {
                AtomicInteger pages = new AtomicInteger();
                rig.rpc.intercept((method, params, exchange) -> {
                    if (method.equals("getHealth") || pages.incrementAndGet() % 3 == 0) {
                        exchange.getResponseHeaders().set("Connection", "close");
                    }
                    return false;
                });
                rig.start("STELLAR_RPC_URL=http://127.0.0.1:" + balancer.port(), "INDEXER_START_LEDGER=" + World.START)
                        .untilCaughtUp();
                assertThat(rig.count("events")).isEqualTo(100);
                assertThat(rig.count("gaps")).isZero();
            }
        }
    }

    @ParameterizedTest
    @EachDialect
    void ledgersThatHaveTrulyExpiredAreRecordedAndStillReportedAfterARestart(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start()) {
            rig.settle();
            rig.stop();
            rig.chain.close(World.START + 500, List.of());
            rig.chain.retain(100);
            rig.start().settle();
            String missing = "[{\"from\":200001,\"to\":200399}]";
            rig.restart()
                    .until(() -> assertThat(rig.poller().path("targets").findValues("missing"))
                            .hasSize(2)
                            .allMatch(ranges -> ranges.toString().equals(missing)));
            assertThat(rig.poller().at("/lastRestartGap/missedLedgers").asInt()).isEqualTo(399);
            assertThat(rig.getJson("/contracts").at("/contracts/1/missing")).hasToString(missing);
        }
    }

    @Test
    void anUpgradeIsStoredAndNotAnnounced() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/own.yaml", "id: " + OWN + "\ndestinations: {chat: '-7'}");
            List<SCVal> code = Stream.of(1, 2)
                    .map(n -> Scv.toVec(List.of(Scv.toSymbol("Wasm"), Scv.toBytes(DigestUtils.sha256("" + n)))))
                    .toList();
            rig.start()
                    .emit(
                            MockEvent.of(OWN, "executable_update", code, Scv.toVec(List.of()))
                                    .ofType("system"),
                            ping(1));
            rig.settle();
            assertThat(rig.getJson("/events?order=asc").findValuesAsText("name"))
                    .containsExactly("executable_update", "ping");
            assertThat(rig.posts).singleElement().matches(post -> post.text().contains("ping"));
        }
    }

    @Test
    void aTipThatStandsStillIsDegradedWithinTheStaleLimitUntilItMoves() {
        try (Rig rig = watching(1)) {
            rig.chain.keepTipFresh(false);
            rig.clock.advance(Duration.ofHours(1));
            rig.start().untilHealth(503, "the RPC's tip");
            rig.emit();
            rig.untilHealth(200);
            for (int seconds = 0; seconds < 85; seconds += 17) {
                long polls = rig.poller().path("cycles").asLong();
                rig.clock.advance(Duration.ofSeconds(17));
                rig.untilStill(
                        () -> assertThat(rig.poller().path("cycles").asLong()).isGreaterThan(polls));
            }
            assertThat(rig.getJson("/health").path("problems").toString()).contains("has stood at ledger 200001");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 429})
    void anOutageWithFiveHundredContractsCostsAHandfulOfRequestsAndLines(int status) {
        try (Rig rig = watching(500).start("POLL_INTERVAL_MS=5000", "LOG_SAMPLE_MAX_PER_WINDOW=3")) {
            rig.untilStill(() -> assertThat(rig.poller().path("cycles").asInt()).isOne());
            AtomicInteger refused = new AtomicInteger();
            rig.rpc.intercept((method, params, exchange) -> {
                refused.incrementAndGet();
                exchange.getResponseHeaders().set("Retry-After", status == 429 ? "60" : "0");
                LoopbackServer.reply(exchange, status, "plan exhausted for " + exchange.getRequestURI());
                return true;
            });
            rig.emit(ping(1));
            Instant end = rig.clock.instant().plusSeconds(50);
            rig.until(() -> assertThat(rig.clock.instant()).isAfter(end));
            assertThat(refused).hasValueBetween(1, status == 429 ? 8 : 30);
            assertThat(rig.log().lines().filter(line -> line.startsWith("{\"level\":40")))
                    .hasSizeBetween(1, 5)
                    .anyMatch(line -> World.json(line)
                            .at("/err/message")
                            .asText()
                            .contains("HTTP " + status + ": plan exhausted for"));

            AtomicInteger requests = countRequests(rig);
            rig.until(() -> assertThat(requests).hasPositiveValue());
            rig.untilStill(() ->
                    assertThat(rig.count("watches where chain_ledger = 200001")).isEqualTo(500));
            assertThat(requests).hasValueLessThan(45);
        }
    }

    @Test
    void aConnectionThatClosesUnderAPollFailsNoPoll() throws IOException {
        try (Rig rig = watching(1);
                TcpRelay network = new TcpRelay(() -> port(rig.rpc))) {
            rig.start("STELLAR_RPC_URL=http://127.0.0.1:" + network.port());
            for (int poll = 1; poll <= 5; poll++) {
                int done = poll;
                rig.untilStill(
                        () -> assertThat(rig.poller().path("cycles").asInt()).isEqualTo(done));
                network.closeAtNextRequest();
                rig.clock.advance(Duration.ofSeconds(1));
            }
            assertThat(rig.poller().path("lastError").isNull()).isTrue();
        }
    }

    @Test
    void aStandbyPlacesANewContractByTheLedgersOfItsTakeover() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).start();
                RelayService standby = RelayService.start(
                        Main.ASSEMBLY, rig.config().with(WatchSettings.WATCH_CONTRACT_IDS, OWN), rig.clock)) {
            rig.untilStill(() -> assertThat(rig.log()).contains("standing by"));
            rig.emit(ping(1));
            rig.chain.close(World.START + 5000, List.of(ping(2)));
            rig.clock.advance(Duration.ofHours(7));
            rig.stop();
            rig.until(() -> assertThat(Stored.all(rig.database()))
                    .extracting(event -> event.raw().value())
                    .containsExactly(ping(2).value()));
            assertThat(standby.ended()).isNotDone();
        }
    }

    @Test
    void eachRpcGetsItsOwnHeadersAndNoneIsShown() {
        try (Rig rig = watching(1);
                MockRpc second = new MockRpc(rig.chain, 0)) {
            Set<String> seen = ConcurrentHashMap.newKeySet();
            rig.rpc.intercept((method, params, exchange) -> {
                var headers = exchange.getRequestHeaders();
                seen.add("first " + headers.getFirst("X-Api-Key") + " " + headers.getFirst("Authorization"));
                LoopbackServer.reply(
                        exchange,
                        401,
                        "unknown key " + headers.getFirst("X-Api-Key") + " and token first-bearer-token");
                return true;
            });
            second.intercept((method, params, exchange) -> {
                seen.add("second " + exchange.getRequestHeaders().getFirst("X-Api-Key") + " "
                        + exchange.getRequestHeaders().getFirst("Authorization"));
                return false;
            });
            rig.set(
                    "STELLAR_RPC_URL=" + rig.rpc.url() + "," + second.url(),
                    "RPC_HEADERS=X-Api-Key: first-secret ;Authorization:Bearer first-bearer-token;",
                    "RPC_HEADERS_2=x-api-key: second-secret");
            assertThat(Cli.run(rig, "doctor").out()).contains("HTTP 401: unknown key [redacted] and token [redacted]");
            rig.start().untilCaughtUp();
            assertThat(seen).containsOnly("first first-secret Bearer first-bearer-token", "second second-secret null");

            rig.set("RPC_HEADERS_2=second-secret");
            assertThat(Cli.run(rig, "doctor").out())
                    .contains("RPC_HEADERS_2 must be `Name: value")
                    .doesNotContain("second-secret");
        }
    }
}
