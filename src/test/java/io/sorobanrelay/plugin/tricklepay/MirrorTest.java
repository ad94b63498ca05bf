package io.sorobanrelay.plugin.tricklepay;

import static io.sorobanrelay.support.StreamHistory.entry;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockStorage;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class MirrorTest {
    @TempDir
    Path dir;

    private Rig rig;
    private StreamContract contract;
    private final List<String> calls = new CopyOnWriteArrayList<>();

    private void prepare(Dialect dialect) {
        rig = new Rig(dir, dialect);
        contract = new StreamHistory(rig.chain, 0).contract;
        rig.withoutMimir();
        rig.set("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT);
        rig.rpc.intercept((method, params, exchange) ->
                !asksAToken(params) && !calls.add(method + params.path("keys").size()));
    }

    /** For its units, which is no part of applying an event. */
    private static boolean asksAToken(JsonNode params) {
        return params.has("transaction")
                && !new String(
                                Base64.getDecoder()
                                        .decode(params.path("transaction").asText()),
                                UTF_8)
                        .contains("get_stream");
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private String show(Object id, String... keys) {
        JsonNode stream = rig.getJson("/streams/" + id);
        return Stream.of(keys).map(key -> stream.path(key).asText()).collect(Collectors.joining(" "));
    }

    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }

    @ParameterizedTest
    @EnumSource
    void cancelsTopUpsAndExtremesAreExactWithNoChainCallAndARereadChangesNothing(Dialect dialect) {
        prepare(dialect);
        rig.start("TELEGRAM_STREAM_CHAT_ID=-5", "MAX_NOTIFICATIONS_PER_CYCLE=99")
                .untilCaughtUp();
        rig.until(() -> assertThat(calls).contains("getLedgerEntries1"));
        calls.clear();
        long now = rig.now();
        rig.chain.run(time -> List.of(
                contract.create(entry(1000, now - 45, now - 45, now + 55), true),
                contract.cancel(ZERO, time),
                contract.create(entry(1000, now + 500, now + 600, now + 700), true),
                contract.topUp(ONE, big(1)),
                contract.cancel(ONE, time),
                contract.create(
                        StreamHistory.MAX_U64,
                        new StreamContract.Entry(
                                StreamHistory.ACCOUNTS.get(3),
                                StreamHistory.ACCOUNTS.get(2),
                                StreamHistory.TOKENS.get(1),
                                StreamHistory.MAX_I128,
                                ZERO,
                                ZERO,
                                ONE),
                        true)));
        rig.settle();
        assertThat(show(0, "totalAmount", "withdrawn", "withdrawable", "endTime"))
                .isEqualTo("450 0 450 " + now);
        assertThat(show(1, "totalAmount", "startTime", "cliffTime", "endTime", "progress"))
                .isEqualTo("0 " + now + " " + now + " " + now + " 10000");
        assertThat(show(StreamHistory.MAX_U64, "withdrawable")).isEqualTo("170141183460469231731687303715884105727");
        assertThat(rig.getJson("/streams").findValuesAsText("id")).containsExactly("18446744073709551615", "1", "0");

        rig.chain.run(time ->
                List.of(contract.transfer(ZERO, StreamHistory.ACCOUNTS.get(2)), contract.withdraw(ZERO, big(450))));
        rig.settle();
        // That one finds the tokens that the messages show their amounts in.
        assertThat(calls).filteredOn(call -> !call.equals("getEvents0")).containsExactly("getLedgerEntries2");
        rig.stop();
        rig.execute("update watches set rpc_cursor = null, start_ledger = " + World.START);
        rig.start().settle();

        assertThat(show(0, "withdrawn", "withdrawable", "recipient"))
                .isEqualTo("450 0 " + StreamHistory.ACCOUNTS.get(2));
        assertThat(rig.getJson("/streams/0/events").findValuesAsText("kind"))
                .containsExactly("created", "cancelled", "recipient_transferred", "withdrawn");
        assertThat(rig.posts).hasSize(8);
        assertThat(rig.posts.get(1).text()).contains("Refunded: 550 base units", "withdraw: 450 base units");
    }

    @Test
    void eventsThatASnapshotHoldsAreNotAddedAgainAndAMissingEntryIsSimulated() {
        prepare(Dialect.SQLITE);
        rig.chain.storage().deploy(StreamHistory.CONTRACT, new MockStorage.Contract() {
            @Override
            public SCVal entry(SCVal key) {
                return key.getVec() == null ? contract.entry(key) : null;
            }

            @Override
            public SCVal call(String function, List<SCVal> arguments) {
                return contract.call(function, arguments);
            }
        });
        rig.chain.run(time -> List.of(contract.create(entry(1000, 0, 0, 1), true)));
        IntStream.range(0, 3).forEach(i -> rig.chain.run(time -> List.of(contract.withdraw(ZERO, big(100)))));
        rig.start("INDEXER_START_LEDGER=" + (World.START + 2)).untilCaughtUp();

        assertThat(show(0, "withdrawn")).isEqualTo("300");
        assertThat(calls).containsOnlyOnce("simulateTransaction0");
        rig.until(() -> assertThat(rig.get("/metrics").body())
                .contains(
                        "tricklepay_indexer_events_applied_total{kind=\"withdrawn\",outcome=\"reconciled\"} 1",
                        "tricklepay_indexer_events_applied_total{kind=\"withdrawn\",outcome=\"duplicate\"} 2"));
    }

    @ParameterizedTest
    @EnumSource
    void whatCannotBeDecodedOrAppliedIsKeptStallsNothingAndCanBeReplayed(Dialect dialect) {
        prepare(dialect);
        rig.start().untilCaughtUp();
        rig.rpc.fail("getLedgerEntries", RpcFault.ERROR, Integer.MAX_VALUE);
        rig.chain.run(time -> {
            MockEvent unscheduled = contract.create(entry(1000, 0, 0, 1), false);
            MockEvent whole = contract.create(entry(50, 0, 0, 1), true);
            MockEvent withdrawal = contract.withdraw(ONE, big(7));
            return List.of(
                    unscheduled,
                    whole,
                    new MockEvent(
                            whole.contractId(), withdrawal.topics().subList(0, 1), withdrawal.value(), null, true),
                    contract.withdraw(ONE, big(3)));
        });
        rig.untilCaughtUp();
        assertThat(rig.getJson("/status").path("failedEventCount").asInt()).isEqualTo(2);
        assertThat(Cli.run(rig, "replay-failed-events", "--dry-run").succeeded().out())
                .contains("stream 0 must be read from the chain", "topic recipient is missing");
        rig.stop();
        rig.rpc.fail("getLedgerEntries", RpcFault.ERROR, 0);

        assertThat(Cli.run(rig, "replay-failed-events", "--json").json().toString())
                .isEqualTo("{\"attempted\":2,\"succeeded\":1,\"failed\":1,\"dryRun\":false}");
        assertThat(rig.count("failed_events where failure_count >= 2")).isOne();
        rig.start();
        assertThat(show(0, "totalAmount") + " " + show(1, "withdrawn")).isEqualTo("1000 10");
        rig.execute("update failed_events set first_failed_at = 0");
        assertThat(Cli.run(rig, "prune-failed-events", "--older-than", "30d").out())
                .isEqualTo("Pruned 1 failure.\n");
        assertThat(rig.count("events")).isEqualTo(4);
        Cli.run(rig, "prune-failed-events", "--older-than", "soon").assertFailed(2, "such as 30d");
    }

    @Test
    void streamsOlderThanTheRpcsMemoryAreWalkedWhileReadyWaitsAndReconcileRepairsARow() {
        prepare(Dialect.POSTGRESQL);
        rig.chain.run(time -> IntStream.range(0, 450)
                .mapToObj(i -> contract.create(entry(i, 0, 0, 1), true))
                .toList());
        rig.chain.close(World.START + 200_000, List.of());
        CountDownLatch walking = new CountDownLatch(1);
        rig.rpc.intercept((method, params, exchange) -> params.path("keys").size() == 50 && !World.stall(walking));
        rig.start();
        rig.until(() -> assertThat(rig.count("streams")).isEqualTo(400));
        assertThat(rig.get("/ready").statusCode()).isEqualTo(503);
        walking.countDown();
        rig.until(() -> assertThat(rig.get("/ready").statusCode()).isEqualTo(200));
        assertThat(rig.count("streams")).isEqualTo(450);

        rig.execute("update streams set withdrawn = 9 where id = 7");
        assertThat(Cli.run(rig, "reconcile", "--dry-run").out())
                .isEqualTo(
                        "stream 7: withdrawn is 9, on the chain 0\n450 streams on the chain: 1 differ, 0 not compared.\n");
        assertThat(show(7, "withdrawn")).isEqualTo("9");
        Cli.run(rig, "reconcile").succeeded();
        assertThat(show(7, "withdrawn")).isEqualTo("0");
    }

    @Test
    void withTheRpcDownAtStartHttpServesAndPollingBeginsLater() {
        prepare(Dialect.SQLITE);
        rig.rpc.fail("getHealth", RpcFault.HTTP_500, Integer.MAX_VALUE);
        rig.launch("STARTUP_HEALTH_DEADLINE_MS=0", "CORS_ORIGIN=");
        assertThat(rig.get("/health").statusCode()).isEqualTo(200);
        assertThat(rig.get("/status").body())
                .isEqualTo(
                        "{\"indexer\":{\"initialized\":false,\"lastLedger\":0,\"cursor\":null,\"updatedAt\":null},"
                                + "\"chain\":{\"latestLedger\":0},\"lagLedgers\":null,\"scanLagLedgers\":null,\"failedEventCount\":0}");
        rig.rpc.fail("getHealth", RpcFault.HTTP_500, 0);
        rig.untilCaughtUp();
        assertThat(rig.getJson("/status").at("/chain/latestLedger").asLong()).isEqualTo(World.START);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMalformedEventWhoseStreamCannotBeReadEitherIsTriedAgainUnasked(boolean stepsUnseen) {
        prepare(Dialect.SQLITE);
        rig.start().chain.run(time -> List.of(contract.create(entry(50, 0, 0, 1), true)));
        rig.untilCaughtUp();
        rig.rpc.fail("getLedgerEntries", RpcFault.ERROR, Integer.MAX_VALUE);
        rig.chain.run(time -> {
            MockEvent withdrawal = contract.withdraw(ZERO, big(7));
            return List.of(new MockEvent(
                    withdrawal.contractId(), withdrawal.topics().subList(0, 1), withdrawal.value(), null, true));
        });
        rig.until(() ->
                assertThat(rig.count("failed_events where failure_count > 1")).isOne());
        rig.untilStill(() -> assertThat(rig.count("failed_events where retry_at > " + rig.clock.millis()))
                .isOne());
        if (stepsUnseen) {
            // As a page leaves it that read the clock before the step, and committed after the service had seen that.
            rig.execute(
                    "update failed_events set last_failed_at = last_failed_at + 86400000, retry_at = retry_at + 86400000");
        } else {
            rig.clock.set(rig.clock.instant().minus(Duration.ofHours(1)));
        }
        rig.rpc.fail("getLedgerEntries", RpcFault.ERROR, 0);
        rig.until(() -> assertThat(show(0, "withdrawn")).isEqualTo("7"));
    }

    @Test
    void aBatchThatCannotBeReadEndsNeitherTheWalkNorInSilence() {
        prepare(Dialect.SQLITE);
        rig.chain.run(time -> IntStream.range(0, 450)
                .mapToObj(i -> contract.create(entry(i, 0, 0, 1), true))
                .toList());
        rig.chain.close(World.START + 200_000, List.of());
        AtomicBoolean broken = new AtomicBoolean(true);
        rig.chain
                .storage()
                .deploy(
                        StreamHistory.CONTRACT,
                        key -> broken.get()
                                        && key.getVec() != null
                                        && Scv.fromUint64(key.getVec().getSCVec()[1])
                                                        .intValue()
                                                < 200
                                ? Vals.u32(0)
                                : contract.entry(key));
        rig.start().untilHealth(200, "may lack 200 streams");
        assertThat(rig.count("streams")).isEqualTo(250);
        assertThat(rig.get("/ready").statusCode()).isEqualTo(200);
        assertThat(Cli.run(rig, "reconcile").out()).contains("0 repaired, 200 not compared");

        broken.set(false);
        rig.clock.advance(Duration.ofMinutes(10));
        rig.until(() ->
                assertThat(rig.getJson("/health").path("problems").toString()).doesNotContain("may lack"));
        assertThat(rig.count("streams")).isEqualTo(450);
    }
}
