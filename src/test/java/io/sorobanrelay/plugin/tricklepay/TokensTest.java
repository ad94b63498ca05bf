package io.sorobanrelay.plugin.tricklepay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class TokensTest {
    private static final String OWN = Vals.contract("own");
    private static final String MUTE = Vals.contract("mute");

    @TempDir
    Path dir;

    @ParameterizedTest
    @EachDialect
    void eachTokenIsReadOnceAndOnlyAnAssetsOwnContractIsVerified(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            String usdc = rig.chain.storage().deploy(TokenScenario.USDC, rig.chain.network());
            rig.chain
                    .storage()
                    .deploy(
                            OWN,
                            MockWasm.withSpec(MockWasm.functions("decimals")),
                            Map.of(
                                    "name",
                                    Vals.text(TokenScenario.USDC.name()),
                                    "decimals",
                                    Vals.u32(18),
                                    "symbol",
                                    Vals.text("USDC")));
            StreamContract contract = new StreamHistory(rig.chain, 0).contract;
            rig.rpc.fail("simulateTransaction", RpcFault.HTTP_500, 4);
            rig.start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT);
            rig.emit(Stream.of(usdc, OWN, MUTE, usdc)
                    .map(token -> contract.create(
                            new StreamContract.Entry(
                                    Market.PAYEE,
                                    Market.PAYEE,
                                    token,
                                    BigInteger.TEN,
                                    BigInteger.ZERO,
                                    BigInteger.ZERO,
                                    BigInteger.TEN),
                            true))
                    .toArray(MockEvent[]::new));
            rig.until(() -> {
                rig.clock.advance(Duration.ofSeconds(20));
                assertThat(rig.count("tokens")).isEqualTo(2);
            });

            rig.rpc.fail("simulateTransaction", RpcFault.ERROR, Integer.MAX_VALUE);
            rig.restart();
            JsonNode asset = rig.getJson("/tokens/" + usdc.toLowerCase(Locale.ROOT));
            assertThat(asset.path("decimals").asInt()).isEqualTo(7);
            assertThat(asset.path("verified").asBoolean()).isTrue();
            assertThat(asset.path("label").asText()).isEqualTo(TokenScenario.USDC.label());
            JsonNode own = new OpenApi(rig).check("/tokens/{address}", "/tokens/" + OWN, 200);
            assertThat(own.path("decimals").asInt()).isEqualTo(18);
            assertThat(own.path("verified").asBoolean()).isFalse();
            assertThat(own.path("label").asText()).isEqualTo("USDC (" + StrKeys.shorten(OWN) + ")");
            assertThat(rig.get("/tokens/" + MUTE).statusCode()).isEqualTo(404);
            assertThat(rig.get("/tokens/usdc").statusCode()).isEqualTo(400);
        }
    }
}
