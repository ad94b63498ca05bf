package io.sorobanrelay.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RpcFailoverTest {
    @TempDir
    Path dir;

    private static void untilInUse(Rig rig, MockRpc rpc) {
        rig.until(() -> assertThat(rig.poller().path("rpc"))
                .filteredOn(address -> address.path("inUse").asBoolean())
                .extracting(address -> address.path("origin").asText())
                .containsExactly(rpc.url()));
    }

    @ParameterizedTest
    @EnumSource(names = {"ERROR", "RATE_LIMIT"})
    void aFailingAddressIsSetAsideAndTriedAgainLater(RpcFault fault) {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                MockRpc second = new MockRpc(rig.chain, 0)) {
            rig.start("STELLAR_RPC_URL=" + rig.env.get("STELLAR_RPC_URL") + ", " + second.url() + "/?key="
                    + World.RPC_KEY);
            rig.rpc.fail("getEvents", fault, Integer.MAX_VALUE);
            rig.emitClaims(1, 2);
            rig.settle();
            untilInUse(rig, second);
            assertThat(rig.poller().path("lastError").isNull()).isTrue();
            assertThat(rig.get("/metrics").body())
                    .contains("relay_rpc_in_use{host=\"" + second.url().substring(7) + "\"} 1")
                    .doesNotContain(World.RPC_KEY);
            rig.rpc.fail("getEvents", fault, 0);
            untilInUse(rig, rig.rpc);
            assertThat(rig.claims()).containsExactly(1L, 2L);
        }
    }

    @Test
    void aFrozenAddressIsLeftAndNeverMovesACursorBack() {
        MockChain stuck = new MockChain(Network.TESTNET, new MovableClock());
        stuck.close(World.START, List.of());
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                MockRpc frozen = new MockRpc(stuck, 0)) {
            rig.start("STELLAR_RPC_URL=" + frozen.url() + "," + rig.rpc.url());
            for (long claim = 1; claim <= 3; claim++) {
                rig.emitClaims(claim, claim);
                rig.settle();
                rig.clock.advance(Duration.ofMinutes(6));
            }
            assertThat(rig.claims()).isEqualTo(World.ids(1, 3));
            assertThat(rig.poller().path("eventsDeduplicated").asInt()
                            + rig.poller().path("cursorRewinds").asInt())
                    .isZero();
        }
    }

    @Test
    void anAddressOnAnotherNetworkStopsTheStartAndIsNeverUsedIfItComesUpLater() {
        MockChain mainnet = new MockChain(Network.MAINNET, new MovableClock());
        mainnet.close(World.START + 1, List.of(World.MIMIR.claimCreated(666, "x")));
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                MockRpc wrong = new MockRpc(mainnet, 0)) {
            RelayService refused = rig.launch("STELLAR_RPC_URL=" + wrong.url() + "," + rig.rpc.url());
            assertThatThrownBy(() -> refused.ended().join())
                    .hasMessageContaining(wrong.url() + " serves the network \"Public Global");
            wrong.fail("getHealth", RpcFault.HTTP_500, 1);
            rig.restart().clock.advance(Duration.ofHours(1));
            rig.emitClaims(1, 1);
            rig.settle();
            assertThat(rig.claims()).containsExactly(1L);
        }
    }

    @Test
    void ledgersAreNotGivenUpWhileTheAddressThatHasThemIsThrottling() {
        MockChain day = new MockChain(Network.TESTNET, new MovableClock());
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                MockRpc forgetful = new MockRpc(day, 0)) {
            rig.emitClaims(1, 1);
            List.of(rig.chain, day).forEach(chain -> chain.close(World.START + 30_000, List.of()));
            day.retain(17_280);
            rig.rpc.fail("getEvents", RpcFault.HTTP_500, Integer.MAX_VALUE);
            rig.start(
                    "STELLAR_RPC_URL=" + rig.rpc.url() + "," + forgetful.url(),
                    "START_LOOKBACK_LEDGERS=30000",
                    "SQUAD_CONTRACT_ID=");
            rig.rpc.fail("getHealth", RpcFault.RATE_LIMIT, Integer.MAX_VALUE);
            rig.untilHealth(503, "is not answering now");
            List.of("getEvents", "getHealth").forEach(method -> rig.rpc.fail(method, RpcFault.ERROR, 0));
            rig.clock.advance(Duration.ofMinutes(6));
            rig.settle();
            assertThat(rig.claims()).containsExactly(1L);
        }
    }
}
