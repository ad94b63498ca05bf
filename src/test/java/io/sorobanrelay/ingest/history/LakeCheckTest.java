package io.sorobanrelay.ingest.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Testnet keeps its passphrase through a reset, so a lake's manifest cannot tell which chain it holds. */
class LakeCheckTest {
    private static final long FIRST = World.START + 1;
    private static final long TIP = World.START + 1000;

    @TempDir
    Path dir;

    private Rig rig;
    private LakeServer lake;
    private volatile MockChain held;

    @BeforeEach
    void open() {
        rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        rig.chain.retain(200);
        rig.chain.close(TIP, List.of());
        rig.chain.storage().deployEmpty(Market.TOKEN);
        rig.write("contracts/coin.yaml", Market.coin(FIRST));
        lake = new LakeServer(name -> new MockLake(held, 10, 50).file(name));
        rig.set("HISTORY_URL=" + lake.url());
    }

    @AfterEach
    void close() {
        rig.close();
        lake.close();
    }

    /** A chain with a payment that the RPC's chain never had. */
    private MockChain another(Network network, long tip) {
        MockChain chain = new MockChain(network, rig.clock);
        chain.close(FIRST, List.of(TokenScenario.transfer(Market.TOKEN, 0)));
        chain.close(tip, List.of());
        return chain;
    }

    @ParameterizedTest
    @CsvSource({"209000, before a reset", "200820, before a reset", "200500, no ledger in common"})
    void aLakeFromBeforeAResetCreditsNothingHoweverFarItGoes(long itsEnd, String cause) {
        held = another(Network.TESTNET, itsEnd);
        Cli.run(rig, "backfill").assertFailed(1, cause);
        assertThat(dir.resolve("data/relay.db")).doesNotExist();
        assertThat(Cli.run(rig, "doctor").out()).containsPattern("FAIL  .*" + cause);

        rig.start().untilHealth(503, "HISTORY_URL", cause);
        rig.until(() ->
                assertThat(rig.contract("coin").at("/history/problem").asText()).contains(cause));
        assertThat(rig.count("events")).isZero();

        held = rig.chain;
        rig.until(() -> assertThat(rig.count("missing")).isZero());
        rig.untilHealth(200);
    }

    @Test
    void anRpcThatGivesNoLedgerCannotVouchForALake() {
        held = another(Network.TESTNET, TIP);
        rig.rpc.fail("getLedgers", RpcFault.ERROR, Integer.MAX_VALUE);
        Cli.run(rig, "backfill").assertFailed(1, "getLedgers");
    }

    @Test
    void theOperatorCanVouchForALakeThatCannotBeComparedButNotForOneThatDiffers() {
        rig.set("HISTORY_TRUSTED=true");
        held = another(Network.TESTNET, TIP);
        Cli.run(rig, "backfill").assertFailed(1, "before a reset");
        held = another(Network.TESTNET, TIP - 201);
        Cli.run(rig, "backfill").succeeded();
        assertThat(rig.count("events")).isOne();
    }

    @Test
    void mainnetIsNeverResetSoItsLakeMayEndBeforeTheRpcBegins() {
        MockChain mainnet = another(Network.MAINNET, TIP);
        mainnet.retain(200);
        mainnet.storage().deployEmpty(Market.TOKEN);
        held = another(Network.MAINNET, TIP - 201);
        try (MockRpc rpc = new MockRpc(mainnet, 0)) {
            rig.set("NETWORK=mainnet", "STELLAR_RPC_URL=" + rpc.url());
            assertThat(Cli.run(rig, "doctor").succeeded().out()).containsPattern("warn  .*no recent ledger");
            Cli.run(rig, "backfill").succeeded();
            assertThat(rig.count("events")).isOne();
        }
    }

    @Test
    void aLakeIsComparedAgainBeforeALaterRead() {
        held = rig.chain;
        rig.start().until(() -> assertThat(rig.count("missing")).isZero());
        held = another(Network.TESTNET, TIP);
        rig.clock.advance(Duration.ofHours(1));
        rig.edit("coin.yaml", Market.coin(FIRST - 100), "coin");
        rig.untilHealth(503, "before a reset");
    }
}
