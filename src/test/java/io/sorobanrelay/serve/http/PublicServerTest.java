package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A server that anyone can reach through a proxy, with Mimir and the mirror both on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PublicServerTest {
    private static final String OPS_TOKEN = "the-operators-token";

    private Rig rig;

    @BeforeAll
    void start(@TempDir Path dir) {
        rig = new Rig(dir, Dialect.SQLITE);
        new StreamHistory(rig.chain, 1);
        rig.start(
                "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                "HEALTH_PORT=8788",
                "OPS_TOKEN=" + OPS_TOKEN,
                "ENABLE_DOCS_UI=false",
                "TRUSTED_PROXIES=127.0.0.1",
                "RATE_LIMIT_MAX=2",
                "RATE_LIMIT_WINDOW_MS=9500",
                "RATE_LIMIT_ALLOWLIST=127.0.0.1, 198.51.100.0/24");
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    @Test
    void theStartSaysWhatSharingOneServerDoesToProbes() {
        assertThat(rig.log()).contains("/health is a 503 while Telegram", "nothing listens on HEALTH_PORT (8788)");
    }

    private HttpResponse<String> getAs(String client, String path) {
        return rig.get(path, "X-Forwarded-For", client);
    }

    @Test
    void eachClientBehindTheProxyHasItsOwnRateLimit() {
        List<String> paths = List.of("/events", "/streams", "/", "/events/stream?after=x");
        assertThat(paths).map(path -> getAs("192.0.2.1", path).statusCode()).containsExactly(200, 200, 429, 429);
        assertThat(getAs("192.0.2.1", "/ui/main.js").statusCode()).isEqualTo(200);
        assertThat(paths).map(path -> getAs("198.51.100.7", path).statusCode()).containsExactly(200, 200, 200, 400);
        HttpResponse<String> refused = getAs("198.51.100.7, 192.0.2.1", "/events");
        assertThat(World.json(refused.body()).path("code").asText()).isEqualTo("RATE_LIMITED");
        assertThat(refused.headers().firstValue("Retry-After")).hasValue("10");
        assertThat(List.of("/health", "/healthz", "/livez", "/ready", "/metrics"))
                .noneMatch(probe -> getAs("192.0.2.1", probe).statusCode() == 429);
        assertThat(getAs("192.0.2.2", "/events").statusCode()).isEqualTo(200);
        rig.clock.advance(Duration.ofSeconds(10));
        assertThat(getAs("192.0.2.1", "/events").statusCode()).isEqualTo(200);
    }

    @Test
    void swaggerUiCanBeOffWhileTheDocumentStays() {
        assertThat(List.of("/docs", "/docs/start.js", "/docs/json", "/docs/yaml", "/ui"))
                .map(path -> rig.get(path).statusCode())
                .containsExactly(404, 404, 200, 200, 200);
    }

    @Test
    void healthBlamesTheDatabaseButOnlyTheOperatorReadsItsWords() {
        Runnable mend = rig.refuse("insert", "events");
        rig.emitClaims(1, 1);
        rig.untilHealth(503, "no good poll", "the page was not stored");
        JsonNode health = rig.getJson("/health");
        assertThat(health.toString()).doesNotContain("planted fault", "SQLITE");
        assertThat(List.of("/problems/0", "/poller/persistentVolumeError", "/poller/lastError/message"))
                .allMatch(key -> health.at(key).asText().contains("database error"));
        assertThat(rig.get("/healthz", "Authorization", "Bearer wrong").body()).doesNotContain("planted fault");
        assertThat(rig.get("/health", "Authorization", "Bearer " + OPS_TOKEN).body())
                .contains("planted fault");
        assertThat(rig.log()).contains("planted fault");
        mend.run();
        rig.untilHealth(200);
    }
}
