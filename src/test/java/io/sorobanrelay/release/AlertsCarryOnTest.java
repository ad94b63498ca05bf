package io.sorobanrelay.release;

import static io.sorobanrelay.release.TeamHistory.CAROL;
import static io.sorobanrelay.release.TeamHistory.CAROLS_FOLLOWER;
import static io.sorobanrelay.release.TeamHistory.DAVE;
import static io.sorobanrelay.release.TeamHistory.ERIN;
import static io.sorobanrelay.release.TeamHistory.NEW_POOL;
import static io.sorobanrelay.release.TeamHistory.SHOP;
import static io.sorobanrelay.release.TeamHistory.TRADER;
import static io.sorobanrelay.release.TeamHistory.TRADERS_FOLLOWER;
import static io.sorobanrelay.release.TeamHistory.UNIT;
import static io.sorobanrelay.release.TeamHistory.mint;
import static io.sorobanrelay.release.TeamHistory.pay;
import static io.sorobanrelay.release.TeamHistory.swap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Receiver;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;

/** Alerts, sinks and follows go on from where 0.2.0 left them. {@link TeamHistory} says where that is. */
class AlertsCarryOnTest extends OnPinnedData {
    @ParameterizedTest
    @EachDialect
    void aWindowACooldownAndADigestCountWhatTheyHadHeard(Dialect dialect) throws Exception {
        load(Release.V0_2_0, dialect);
        Service service = start();

        // Carol's third transfer is one too few, Erin's breach has been told, and the cooldown holds back a third
        // firing.
        rig.emit(pay(CAROL, SHOP, 3), pay(ERIN, SHOP, 1), pay(SHOP, TRADER, 1000), mint(SHOP, 2));
        service.settle();
        String carolsFourth = emitOne(pay(CAROL, SHOP, 4));
        service.settle();

        rig.clock.advance(Duration.ofHours(1));
        String afterTheCooldown = emitOne(pay(SHOP, TRADER, 1000));
        service.settle();

        // Dave's two pinned transfers have left the window by now, so he needs four more.
        rig.clock.advance(Duration.ofDays(1));
        rig.emit(pay(DAVE, SHOP, 5), pay(DAVE, SHOP, 5), pay(DAVE, SHOP, 5));
        String davesFourth = emitOne(pay(DAVE, SHOP, 5));
        rig.until(() -> assertThat(fired("burst")).hasSizeGreaterThan(1));
        service.settle();

        assertThat(fired("burst"))
                .extracting(
                        body -> body.path("id").asText(),
                        body -> body.at("/window/count").asInt(),
                        body -> body.at("/window/sum/amount").asLong())
                .containsExactly(tuple(carolsFourth, 4, (1 + 2 + 3 + 4) * UNIT), tuple(davesFourth, 4, 20 * UNIT));
        assertThat(fired("whale"))
                .extracting(
                        body -> body.path("id").asText(),
                        body -> body.path("held").asInt())
                .containsExactly(tuple(afterTheCooldown, 3));
        assertThat(fired("daily"))
                .extracting(
                        body -> body.path("count").asInt(),
                        body -> body.at("/sum/amount").asLong())
                .containsExactly(tuple(2, (8 + 2) * UNIT));
    }

    @ParameterizedTest
    @EachDialect
    void aSinkGetsExactlyTheRestUnderTheSameIdsAndThenWhatIsNew(Dialect dialect) throws Exception {
        load(Release.V0_2_0, dialect);
        start();
        Answers.assertMail(
                "the rest", Answers.calls(sink), Release.V0_2_0.answers().get("sinks"));

        sink.calls.clear();
        String shared = emitOne(pay(SHOP, TeamHistory.OLD_WALLET, 1));
        String swapped = emitOne(swap(NEW_POOL, 1));
        rig.until(() -> assertThat(sunk())
                .containsExactlyInAnyOrder("coin " + shared, "treasury " + shared, "pools " + swapped));
    }

    @ParameterizedTest
    @EachDialect
    void followersAreToldOfWhatTheyFollowAndOfNothingElse(Dialect dialect) throws Exception {
        load(Release.V0_2_0, dialect);
        start();
        rig.posts.clear();

        rig.emit(pay(SHOP, DAVE, 11), pay(SHOP, CAROL, 12), swap(NEW_POOL, 13));
        rig.until(() -> {
            assertThat(told(CAROLS_FOLLOWER)).containsExactly("💸 12.0000000 USDC transferred on coin");
            assertThat(told(TRADERS_FOLLOWER)).containsExactly("Swap of 13");
        });
    }

    private List<JsonNode> fired(String alert) {
        return webhook.calls.stream()
                .map(Receiver.Call::event)
                .filter(body -> body.path("alert").asText().equals(alert))
                .toList();
    }
}
