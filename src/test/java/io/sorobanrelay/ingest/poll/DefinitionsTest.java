package io.sorobanrelay.ingest.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.plugin.mimir.MimirScenario;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Definition files, through the real routes. */
class DefinitionsTest {
    private static final String OWN = Vals.contract("own");

    @TempDir
    Path dir;

    private static MockEvent bid(long lot, long amount) {
        return MockEvent.of(OWN, "bid", List.of(Vals.u64(lot)), Vals.i128(amount));
    }

    @ParameterizedTest
    @EachDialect
    void aNewContractBackfillsAloneAndAnEditRereadsWhatIsStored(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect).start()) {
            rig.emit(bid(1, 5), World.MIMIR.claimCreated(1, "a"));
            rig.chain.close(World.START + 500, List.of(bid(2, 50), bid(2, 5)));
            rig.settle();
            rig.stop();
            List<JsonNode> requests = new CopyOnWriteArrayList<>();
            rig.rpc.intercept((method, params, exchange) -> !requests.add(params));
            String head = "id: " + OWN + "\nstartLedger: " + World.START
                    + "\ndestinations: {chat: '-100777', topic: 9}\nevents:\n  bid:\n    value: bare\n    silent: true\n    when: {amount: {above: 10}}\n    fields: {amount: i128}\n";
            rig.write("contracts/own.yaml", head + "    topics: {lot: u32}\n");
            rig.start().settle();
            assertThat(requests)
                    .filteredOn(params -> params.has("startLedger"))
                    .singleElement()
                    .satisfies(params ->
                            assertThat(params.at("/filters/0/contractIds")).hasSize(1));
            assertThat(rig.count("failed_events")).isEqualTo(3);

            rig.write("contracts/own.yaml", head + "    topics: {lot: u64}\n    subject: lot\n");
            rig.rpc.fail("getEvents", RpcFault.ERROR, Integer.MAX_VALUE);
            rig.restart()
                    .until(() -> assertThat(rig.getJson("/events?contract=own&subject=2")
                                    .findValues("fields"))
                            .hasToString("[{\"lot\":\"2\",\"amount\":\"5\"}, {\"lot\":\"2\",\"amount\":\"50\"}]"));
            assertThat(rig.count("failed_events")).isZero();
            rig.rpc.fail("getEvents", RpcFault.ERROR, 0);
            rig.emit(bid(3, 10), bid(3, 11));
            rig.settle();
            assertThat(rig.posts)
                    .filteredOn(post -> post.chat().equals("-100777"))
                    .hasSize(2)
                    .last()
                    .satisfies(post -> {
                        assertThat(post.text()).contains("lot: 3\namount: 11");
                        assertThat(post.request().path("message_thread_id").asInt())
                                .isEqualTo(9);
                        assertThat(post.request().path("disable_notification").asBoolean())
                                .isTrue();
                    });
        }
    }

    @Test
    void everyBadFileIsListedAtStart() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/a.yaml", "id: " + OWN + "\nevent: {}");
            rig.write("contracts/b.YML", "id: " + World.MARKET);
            Cli.run(rig, "check", rig.write("contracts/c.yaml", "").toString())
                    .assertFailed(1, "c.yaml:1: the file is empty");
            assertThatThrownBy(rig::launch)
                    .hasMessageContainingAll(
                            "3 problems",
                            "a.yaml:2: unknown key `event`",
                            "mimir-market and b have the same contract id");
        }
    }

    @Test
    void questionsAreLookedUpInOneCallAndAPrivateOneIsNeverShown() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).start()) {
            Map<Long, SCVal> claims = Map.of(
                    1L,
                    MimirScenario.claim("Rain <b>today</b>?", false),
                    2L,
                    MimirScenario.claim("Secret?", true),
                    3L,
                    Vals.struct(Map.of("question", Vals.text("Secret too?"))));
            rig.chain
                    .storage()
                    .deploy(
                            World.MARKET,
                            key -> claims.get(
                                    Scv.fromUint64(key.getVec().getSCVec()[1]).longValue()));
            AtomicInteger reads = new AtomicInteger();
            rig.rpc.intercept((method, params, exchange) -> {
                reads.addAndGet(method.equals("getLedgerEntries") ? 1 : 0);
                return false;
            });
            rig.emitClaims(1, 4);
            rig.emit(World.MIMIR.marketCreated(8, "Who wins?"));
            rig.settle();
            rig.emit(World.MIMIR.claimChallenged(1, 5), World.MIMIR.claimChallenged(2, 5));
            rig.settle();
            assertThat(reads).hasValue(1);
            rig.restart().emit(World.MIMIR.deposited(8, 5), World.MIMIR.deposited(9, 5));
            rig.settle();
            assertThat(rig.posts)
                    .extracting(post -> post.text()
                            .lines()
                            .filter(line -> line.startsWith("❓"))
                            .findFirst()
                            .orElse(""))
                    .containsExactly(
                            "❓ Rain <b>today</b>?", "", "", "", "", "❓ Rain <b>today</b>?", "", "❓ Who wins?", "");

            rig.rpc.intercept((method, params, exchange) ->
                    method.equals("getLedgerEntries") && World.stall(new CountDownLatch(1)));
            rig.emit(World.MIMIR.claimChallenged(1, 5));
            rig.settle();
            assertThat(rig.posts.get(9).text()).startsWith("⚔️ Claim #1 challenged\nStake");
            assertThat(rig.log()).contains("no answer within two seconds");
        }
    }
}
