package io.sorobanrelay.platform.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.ingest.poll.Poller;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LogsTest {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

    @Test
    void aLineIsPinoJsonWithNoSecretInAnyField() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Logs.forService(
                Configs.of(
                        "LOG_FORMAT=json",
                        "BOT_TOKEN=1:short-token",
                        "DATABASE_URL=postgresql://u:p%40ssword1@db/x",
                        "STELLAR_RPC_URL=http://127.0.0.1:9/api=key-in-the-path/mainnet?k=key-in-the-query"),
                new PrintStream(out, true, UTF_8));
        LOG.atWarn()
                .addKeyValue("why", "key-in-the-query")
                .addKeyValue("ledger", 5)
                .setCause(new IllegalStateException(
                        "outer",
                        new IOException("bot1:short-token p@ssword1 " + URLEncoder.encode("p@ssword1", UTF_8))))
                .log("line one\n{} on mainnet", "key-in-the-path");
        LOG.debug("below the level");

        String written = out.toString(UTF_8);
        assertThat(written).hasLineCount(1).doesNotContain("short-token", "ssword1", "key-in-the");
        JsonNode line = World.json(written);
        assertThat(line.fieldNames())
                .toIterable()
                .containsExactly("level", "time", "pid", "hostname", "module", "why", "ledger", "err", "msg");
        assertThat(line.path("level").asInt()).isEqualTo(40);
        assertThat(line.path("module").asText()).isEqualTo("indexer");
        assertThat(line.path("msg").asText()).isEqualTo("line one\n[redacted] on mainnet");
    }

    @Test
    void aSecretAtTheCutIsNotHalfShown() {
        assertThat(new Redactor(List.of("0123456789abcdef")).brief("x".repeat(290) + "0123456789abcdef and more"))
                .doesNotContain("0123");
    }

    @Test
    void repeatsAreHeldBackAndCountedForEachKey() {
        MovableClock clock = new MovableClock();
        Meters counters = new Meters();
        LogSampler sampler = new LogSampler(Configs.of("LOG_SAMPLE_MAX_PER_WINDOW=2"), clock, counters);
        assertThat(IntStream.range(0, 5)
                        .mapToObj(i -> sampler.admit("market", "down"))
                        .flatMap(Optional::stream))
                .hasSize(2);
        assertThat(sampler.admit("squad", "down")).contains("down");
        clock.advance(Duration.ofMinutes(5));
        assertThat(sampler.admit("market", "down")).contains("down (suppressed 3 repeats in the previous 300s)");
        assertThat(counters.total(Metric.LOGS_SUPPRESSED)).isEqualTo(3);
    }
}
