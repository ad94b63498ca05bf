package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class DestinationsApiTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @EachDialect
    void itShowsBacklogsDeadLettersAndErrorsButNoSecret(Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect);
                Receiver receiver = new Receiver()) {
            rig.withoutMimir();
            String hook = "{webhook: '" + receiver.url() + "/private-path', secret: " + Receiver.SECRET + "}";
            rig.write(
                    "contracts/coin.yaml",
                    "extends: sep41-token\nid: " + Market.TOKEN + "\ndestinations: " + hook + "\nsink: " + hook);
            rig.start("DEAD_LETTER_MAX_ATTEMPTS=1").untilCaughtUp();
            JsonNode idle = new OpenApi(rig)
                    .check("/destinations", "/destinations", 200)
                    .at("/destinations/0");
            assertThat(idle.path("contracts").toString()).isEqualTo("[\"coin\"]");
            assertThat(idle.path("waiting").asInt(-1)).isZero();
            assertThat(idle.path("lastError").isNull()).isTrue();

            receiver.status = call -> 503;
            rig.emit(TokenScenario.transfer(Market.TOKEN, 0), TokenScenario.transfer(Market.TOKEN, 1));
            rig.until(() -> {
                JsonNode body = rig.getJson("/destinations");
                assertThat(body.at("/destinations/0/waiting").asInt()).isEqualTo(2);
                assertThat(body.at("/destinations/0/failing").asBoolean()).isTrue();
                assertThat(body.at("/sinks/0/behind").asInt()).isEqualTo(2);
                assertThat(body.findValuesAsText("lastError")).hasSize(2).allMatch(error -> error.contains("HTTP 503"));
                assertThat(body.toString()).doesNotContain("private-path", Receiver.KEY);
            });

            receiver.status = call -> 422;
            rig.until(() ->
                    assertThat(rig.count("outbox where dead_at is not null")).isEqualTo(2));
            receiver.status = call -> 204;
            rig.restart().until(() -> {
                JsonNode body = rig.getJson("/destinations");
                assertThat(body.at("/destinations/0/dead").asInt()).isEqualTo(2);
                assertThat(body.at("/destinations/0/failing").asBoolean()).isTrue();
                assertThat(body.at("/destinations/0/lastError").asText()).contains("HTTP 422");
                assertThat(body.at("/sinks/0/behind").asInt(-1)).isZero();
            });
            rig.untilHealth(503, "did not take its last 2 messages", "HTTP 422");

            String file = "extends: sep41-token\nid: " + Market.TOKEN;
            rig.edit("coin.yaml", file, "coin");
            rig.untilHealth(200);
            rig.edit("coin.yaml", file + "\ndestinations: " + hook, "coin");
            rig.untilHealth(503, "did not take its last 2 messages");

            rig.emit(TokenScenario.transfer(Market.TOKEN, 2));
            rig.untilHealth(200);
            rig.restart().until(() -> {
                JsonNode queue = rig.getJson("/destinations").at("/destinations/0");
                assertThat(queue.path("dead").asInt()).isEqualTo(2);
                assertThat(queue.path("failing").asBoolean(true)).isFalse();
            });
        }
    }
}
