package io.sorobanrelay.ingest.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Specs;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Today's protocol, the ones before it, and one that this release does not know. */
class ProtocolTest {
    private static final long FIRST = World.START + 1;

    @TempDir
    Path dir;

    private Rig rig;
    private MockLake files;
    private LakeServer lake;

    @BeforeEach
    void open() {
        rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        rig.chain.retain(200);
        files = new MockLake(rig.chain, 10, 50);
        lake = new LakeServer(files::file);
        rig.set("HISTORY_URL=" + lake.url());
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        rig.chain.storage().deployEmpty(Market.TOKEN);
    }

    @AfterEach
    void close() {
        rig.close();
        lake.close();
    }

    /** Its value is of a type that no protocol has yet. */
    private static MockEvent ofTheFuture() {
        return new MockEvent(
                Vals.contract("future"), List.of(), Base64.getEncoder().encodeToString(Specs.xdr(23)), null, true);
    }

    @Test
    void aNewerProtocolIsAWarningThatLeavesHealthOk() {
        rig.emit();
        rig.start("HISTORY_URL=").untilHealth(200);
        assertThat(rig.getJson("/health").path("warnings")).hasToString("[]");
        assertThat(Cli.run(rig, "doctor").out()).doesNotContain("warn");

        rig.chain.speak(31);
        rig.clock.advance(Duration.ofMinutes(5));
        rig.until(() ->
                assertThat(rig.getJson("/health").at("/warnings/0").asText()).contains("protocol 31", "upgrade"));
        rig.emit();
        rig.untilHealth(200);
        assertThat(new OpenApi(rig).check("/health", "/health", 200).path("problems"))
                .isEmpty();
        assertThat(Cli.run(rig, "doctor").succeeded().out()).containsPattern("warn  .*protocol 31");

        rig.restart()
                .untilStill(() ->
                        assertThat(rig.getJson("/health").path("warnings")).hasSize(1));
    }

    @Test
    void theDoctorReadsARecentLedgerOfTheLake() {
        rig.chain.close(World.START + 1000, List.of());
        assertThat(Cli.run(rig, "doctor").succeeded().out()).contains("ledger 200990 can be read");

        rig.emit(ofTheFuture());
        rig.chain.close(World.START + 1011, List.of());
        Cli doctor = Cli.run(rig, "doctor");
        assertThat(doctor.out()).containsPattern("FAIL  .*ledger 201001: SCVal has the case 23.*upgrade");
        assertThat(doctor.exitCode()).isOne();
    }

    @Test
    void whatOnlyAnUpgradeCanReadStaysMissingAndIsFetchedOnceForEachStart() {
        rig.chain.close(FIRST + 502, List.of(TokenScenario.transfer(Market.TOKEN, 0)));
        rig.chain.close(FIRST + 504, List.of(ofTheFuture()));
        rig.chain.close(FIRST + 2504, List.of(ofTheFuture()));
        rig.chain.close(FIRST + 3000, List.of());
        String newer = files.nameOf(FIRST + 504);
        // This file's stretch is read again and again, and has the newer file too.
        String absent = files.nameOf(FIRST + 700);
        lake.status = name -> name.startsWith(absent) ? 404 : 200;

        rig.start().until(() -> assertThat(lake.asked.getOrDefault(absent, 0)).isGreaterThan(4));
        lake.status = name -> 200;
        rig.until(() -> assertThat(rig.contract("coin").path("missing"))
                .hasToString("[{\"from\":200505,\"to\":200509},{\"from\":202505,\"to\":202509}]"));
        rig.untilHealth(503, "SCVal has the case 23", "upgrade");
        rig.until(() -> assertThat(rig.contract("coin").at("/history/problem").asText())
                .contains("upgrade")
                .doesNotContain(absent));
        assertThat(rig.count("events"))
                .as("the ledgers before it in its file are read")
                .isOne();
        assertThat(lake.asked).containsEntry(newer, 1).containsEntry(files.nameOf(FIRST + 2504), 1);

        rig.restart().until(() -> assertThat(lake.asked).containsEntry(newer, 2));
    }

    @Test
    void aChangeThatIsInEveryLedgerEndsTheFetchingOfLaterFiles() {
        rig.chain.close(FIRST + 2, List.of(TokenScenario.transfer(Market.TOKEN, 0)));
        LongStream.range(1, 3000).forEach(file -> rig.chain.close(World.START + 10 * file, List.of(ofTheFuture())));
        rig.chain.close(FIRST + 31_000, List.of());
        Cli run = Cli.run(rig, "backfill");
        run.assertFailed(1, "upgrade the relay");
        assertThat(rig.count("events")).isOne();
        assertThat(lake.asked).hasSizeLessThan(1000);
    }

    @Test
    void backfillFetchesItOnceAndSaysWhy() {
        rig.emit(ofTheFuture());
        rig.chain.close(FIRST + 500, List.of());
        Cli run = Cli.run(rig, "backfill");
        run.assertFailed(1, "upgrade the relay");
        assertThat(run.err()).contains("coin lacks 9 ledgers");
        assertThat(lake.asked).containsEntry(files.nameOf(FIRST), 1);
    }

    @Test
    void anUnknownCaseInAFileThatFailsItsChecksumIsDamageAndIsTriedAgain() {
        rig.chain.close(FIRST, List.of(TokenScenario.transfer(Market.TOKEN, 0)));
        rig.chain.close(FIRST + 500, List.of());
        // More than is decompressed at once follows the fault, so the walker meets that before the checksum.
        byte[] file = MockLake.compress(Specs.xdr(200_000, 200_009, 10, 77, new byte[1 << 20]));
        file[file.length - 1] ^= 1;
        lake.replaced.put(files.nameOf(FIRST), file);
        rig.start().untilHealth(503, "checksum");
        lake.replaced.clear();
        rig.until(() -> assertThat(rig.count("events")).isOne());
    }

    @Test
    void theFeeOfAFailedTransactionIsTheSameEventFromEverySource() {
        MockEvent fee = MockEvent.of(Market.TOKEN, "fee", List.of(Vals.address(Market.PAYEE)), Vals.i128(100));
        rig.emit(new MockEvent(Market.TOKEN, fee.topics(), fee.value(), null, false));
        List<String> seen = new ArrayList<>();
        for (String source : List.of("RPC 30", "RPC 28", "lake")) {
            rig.chain.speak(source.equals("RPC 28") ? 28 : 30);
            if (source.equals("lake")) {
                rig.chain.close(FIRST + 500, List.of());
            } else {
                assertThat(rig.rpc
                                .reply("getEvents", Json.object().put("startLedger", FIRST))
                                .at("/result/events/0/inSuccessfulContractCall")
                                .asText())
                        .isEqualTo(source.equals("RPC 28") ? "false" : "");
            }
            rig.closeDatabase();
            rig.restart("CONTRACTS_DIR=" + dir.resolve("data/contracts"), "DATA_DIR=" + dir.resolve(source));
            rig.until(() -> assertThat(rig.events("")).hasSize(1));
            seen.add(rig.events("") + " " + Stored.all(rig.database()));
        }
        assertThat(seen).containsOnly(seen.get(0));
    }
}
