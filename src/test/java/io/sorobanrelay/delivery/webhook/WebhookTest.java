package io.sorobanrelay.delivery.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.plugin.tricklepay.TricklePaySettings;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class WebhookTest {
    @TempDir
    Path dir;

    @Test
    void theSignatureIsTheSpecificationsExample() {
        assertThat(WebhookSender.sign(
                        Receiver.SECRET, "msg_p5jXN8AQM9LWM0D4loKWxJek.1614265330.{\"test\": 2432232314}"))
                .isEqualTo("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }

    @Test
    void theOfficialVerifierAcceptsDestinationsAndSinksAndRefusesAnotherSecret() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Receiver receiver = new Receiver()) {
            rig.write("contracts/mimir-market.yaml", "sink: {webhook: '" + receiver.url() + "/sink'}");
            rig.start("WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET);
            String text = "Żółć 😀 \"quoted\" 1.2.3";
            rig.emit(World.MIMIR.claimCreated(1, text));
            rig.clock.set(Instant.now());
            rig.until(() -> assertThat(receiver.calls).hasSize(2));
            assertThat(receiver.verified)
                    .allMatch(
                            call -> call.event().at("/fields/category").asText().equals(text))
                    .extracting(Receiver.Call::path)
                    .containsExactlyInAnyOrder("/hook", "/hook/sink");

            rig.settle();
            rig.restart("WEBHOOK_SECRET=whsec_b3RoZXI=").emitClaims(2, 2);
            rig.untilHealth(503, "HTTP 401");
        }
    }

    @ParameterizedTest
    @EachDialect
    void eventsArriveSignedAndInOrderThroughEveryKindOfRefusal(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect);
                Receiver receiver = new Receiver()) {
            Iterator<Integer> answers = List.of(500, 302, 429, 200, 422, 422).iterator();
            receiver.status = call -> answers.hasNext() ? answers.next() : 204;
            rig.start(
                            "WEBHOOK_URL=" + receiver.url() + "/path-is-a-key",
                            "WEBHOOK_SECRET=" + Receiver.SECRET,
                            "NOTIFY_ENABLED=false",
                            "DEAD_LETTER_MAX_ATTEMPTS=2")
                    .emitClaims(1, 3);
            rig.until(() ->
                    assertThat(rig.count("outbox where hold_until is not null")).isOne());
            rig.clock.advance(Duration.ofSeconds(80));
            rig.settle();
            List<Receiver.Call> calls = receiver.calls;
            assertThat(calls)
                    .extracting(call -> call.event().at("/fields/claim_id").asInt())
                    .containsExactly(1, 1, 1, 1, 2, 2, 3);
            assertThat(calls.stream().map(Receiver.Call::id).distinct()).hasSize(3);
            assertThat(calls).allMatch(call -> call.path().startsWith("/hook"));
            assertThat(calls.get(3).timestamp() - calls.get(2).timestamp()).isGreaterThanOrEqualTo(100);
            assertThat(calls.get(6).event()).isEqualTo(rig.getJson("/events").at("/events/0"));
            assertThat(Cli.run(rig, "dead-letters", "list").out() + rig.log() + rig.rows("select * from outbox"))
                    .contains("webhook 127.0.0.1#", "HTTP 422")
                    .doesNotContain("path-is-a-key", Receiver.KEY);
        }
    }

    @Test
    void mailForAMistypedUrlGoesToTheCorrectedOneAndDelaysNoChat() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Receiver receiver = new Receiver()) {
            rig.start("WEBHOOK_URL=http://127.0.0.1:9/hook", "WEBHOOK_SECRET=" + Receiver.SECRET)
                    .emitClaims(1, 2);
            rig.until(() -> assertThat(rig.claims()).hasSize(2));
            rig.restart("WEBHOOK_URL=" + receiver.url()).settle();
            assertThat(receiver.calls).hasSize(2);
        }
    }

    @Test
    void anOwnRouteIsRetriedUntilItWorksAndCannotReplaceABuiltInOne() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/mimir-market.yaml", "destinations: {route: keep}");
            assertThatThrownBy(rig::launch).hasMessageContaining("has no route with that id");
            rig.write("routes/keep.yaml", "- route: {id: send, from: {uri: 'direct:x', steps: [{to: 'log:x'}]}}");
            assertThatThrownBy(rig::launch).hasMessageContaining("the route id send is taken");
            Path out = dir.resolve("out");
            rig.write(
                    "routes/keep.yaml",
                    "\uFEFF- route: {id: keep, from: {uri: 'direct:keep', steps: [{to: 'file:" + out
                            + "?autoCreate=false&fileName=all&fileExist=Append&appendChars=\\n'}]}}\r\n");
            rig.start().emit(World.MIMIR.claimCreated(1, "${env:HOME} {{x}}"), World.MIMIR.claimCreated(2, "b"));
            rig.until(() -> assertThat(rig.log()).contains("route keep is not taking messages"));
            Files.createDirectory(out);
            rig.settle();
            assertThat(Files.readAllLines(out.resolve("all")))
                    .extracting(line -> World.json(line).at("/fields/category").asText())
                    .containsExactly("${env:HOME} {{x}}", "b");
        }
    }

    @Test
    void twoSecretsForOneUrlAreRefusedOnlyWhenBothAreUsed() throws IOException {
        String other = "destinations: {webhook: 'http://127.0.0.1:9/hook', secret: whsec_b3RoZXI=}";
        Files.writeString(dir.resolve("tricklepay-stream.yaml"), other);
        Config config = Configs.of(
                "CONTRACTS_DIR=" + dir,
                "WATCH_CONTRACT_IDS=" + World.MARKET,
                "WEBHOOK_URL=http://127.0.0.1:9/hook",
                "WEBHOOK_SECRET=" + Receiver.SECRET);
        assertThat(Alerts.definitions(config).forService().problems()).isEmpty();
        assertThat(Alerts.definitions(config.with(TricklePaySettings.STREAM_CONTRACT_ID, World.SQUAD))
                        .forService()
                        .problems())
                .singleElement()
                .asString()
                .contains("two different secrets");
    }
}
