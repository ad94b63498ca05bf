package io.sorobanrelay.definition.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Events;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** No public capture holds these events, so they are built with the types and in the order that the pools' source gives. */
class AquariusTest {
    private static final String TOKEN = Vals.contract("reward");
    private static final String GAUGE = Vals.contract("gauge");
    private static final String USER = Vals.contract("user");
    private static final BigInteger PRICE = BigInteger.TWO.pow(159);
    private static final SCVal AMOUNT = Scv.toUint128(BigInteger.TWO.pow(127));

    private static MockEvent event(String name, List<String> topics, SCVal... values) {
        return MockEvent.of(
                Vals.contract("pool"),
                name,
                topics.stream().map(Vals::address).toList(),
                values.length == 0 ? Scv.toVoid() : Scv.toVec(List.of(values)));
    }

    static Stream<Arguments> events() {
        String gauge = "{reward_token:" + TOKEN + ",gauge:" + GAUGE + "}";
        return Stream.of(
                Arguments.of(
                        event("pool_state", List.of(), Scv.toUint256(PRICE), Scv.toInt32(-887_272), Vals.i128(9)),
                        "{sqrt_price_x96:" + PRICE + ",tick:-887272,liquidity:9}"),
                Arguments.of(
                        event("position_update", List.of(USER), Scv.toInt32(-60), Scv.toInt32(120), Vals.i128(-5)),
                        "{user:" + USER + ",tick_lower:-60,tick_upper:120,liquidity_delta:-5}"),
                Arguments.of(event("rewards_gauge_add", List.of(), Vals.address(TOKEN), Vals.address(GAUGE)), gauge),
                Arguments.of(event("rewards_gauge_remove", List.of(), Vals.address(TOKEN), Vals.address(GAUGE)), gauge),
                Arguments.of(event("rewards_gauge_kill_claim", List.of()), "{}"),
                Arguments.of(event("rewards_gauge_unkill_claim", List.of()), "{}"),
                Arguments.of(
                        event("rewards_gauge_schedule_reward", List.of(TOKEN), Vals.u64(10), Vals.u64(20), AMOUNT),
                        "{reward_token:" + TOKEN + ",start_at:10,expired_at:20,tps:" + BigInteger.TWO.pow(127) + "}"),
                Arguments.of(
                        event("rewards_gauge_claim", List.of(TOKEN, USER), AMOUNT),
                        "{reward_token:" + TOKEN + ",user:" + USER + ",amount:" + BigInteger.TWO.pow(127) + "}"));
    }

    @ParameterizedTest
    @MethodSource("events")
    void concentratedPoolsAndGaugesHaveNamedFieldsAndAreOnlyStored(MockEvent event, String fields) {
        Alerting pool = Alerts.builtIn("aquarius-pool");
        DecodedEvent decoded = pool.schema().decode(Events.at(1, 0, event));
        assertThat(ShapesTest.fields(decoded).toString().replace("\"", "")).isEqualTo(fields);
        assertThat(pool.rule(decoded).orElseThrow().announced()).isFalse();
    }

    /** Users added the events that the built-in lacked, under names of their own. */
    @Test
    void aFileThatSaysNotToMergeKeepsItsOwnFieldsAndItsAlert() {
        Alerting own = Alerts.of("own", """
                extends: aquarius-pool
                events:
                  pool_state: {merge: false, value: list, fields: {price: integer, at: i32, depth: i128}, template: "{{depth}}"}
                  rewards_gauge_kill_claim: {announce: true, template: stopped}
                  moved: {merge: false, match: [position_update], topics: {who: address}}
                """);
        MockEvent state = event("pool_state", List.of(), Scv.toUint256(PRICE), Scv.toInt32(1), Vals.i128(9));
        assertThat(ShapesTest.fields(own.schema().decode(Events.at(1, 0, state))))
                .hasToString("{\"price\":\"" + PRICE + "\",\"at\":1,\"depth\":\"9\"}");
        MockEvent moved = event("position_update", List.of(USER), Scv.toInt32(1), Scv.toInt32(2), Vals.i128(3));
        for (MockEvent event : List.of(state, moved, event("rewards_gauge_kill_claim", List.of()))) {
            assertThat(own.reasonToSkip(own.schema().decode(Events.at(1, 0, event))))
                    .isNull();
        }
    }
}
