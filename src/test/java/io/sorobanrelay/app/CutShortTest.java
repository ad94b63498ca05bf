package io.sorobanrelay.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.World;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CutShortTest {
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final CamelRuntime runtime = new CamelRuntime();
    private final LeaderRoutePolicy leaderOnly = new LeaderRoutePolicy();

    private CamelContext start(Processor work) {
        Logs.forService(Configs.of("LOG_FORMAT=json"), new PrintStream(log, true, UTF_8));
        CamelContext camel = runtime.load("cut-short")
                .bind("leaderOnly", leaderOnly)
                .bind("work", work)
                .start(Duration.ofSeconds(1), true);
        camel.getShutdownStrategy().setTimeout(1);
        return camel;
    }

    @AfterEach
    void stop() {
        runtime.close();
    }

    @Test
    void workThatALostLeaseInterruptsIsOneLineInEveryTerm() throws Exception {
        Semaphore waiting = new Semaphore(0);
        CamelContext camel = start(exchange -> {
            waiting.release();
            World.stall(new CountDownLatch(1));
            Thread.currentThread().interrupt();
            throw new IllegalStateException("no connection");
        });
        for (int term = 1; term <= 2; term++) {
            leaderOnly.lead();
            camel.createProducerTemplate().sendBody("seda:from-queue?pollTimeout=100", "");
            assertThat(waiting.tryAcquire(2, World.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
            leaderOnly.standBy();
            int stops = 2 * term;
            await().untilAsserted(() -> assertThat(log.toString(UTF_8).lines())
                    .filteredOn(line -> line.contains("was stopped before its work was done"))
                    .hasSize(stops));
        }
        assertThat(log.toString(UTF_8)).doesNotContain("\\tat ");
    }

    @Test
    void aBugInARunningRouteKeepsItsStackTrace() {
        start(exchange -> {
            throw new ArithmeticException("a bug");
        });
        leaderOnly.lead();
        await().untilAsserted(() -> assertThat(log.toString(UTF_8)).contains("a bug", "\\tat "));
    }
}
