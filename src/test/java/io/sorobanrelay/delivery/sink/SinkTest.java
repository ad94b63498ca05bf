package io.sorobanrelay.delivery.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;
import org.apache.camel.api.management.mbean.ManagedRouteMBean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkTest {
    private static final String POOL = Vals.contract("pool");

    @TempDir
    Path dir;

    private final Receiver receiver = new Receiver();

    @AfterEach
    void close() {
        receiver.close();
    }

    private String sink() {
        return "\nsink: {webhook: '" + receiver.url() + "', secret: " + Receiver.SECRET + "}";
    }

    private static MockEvent ping(long n) {
        return MockEvent.of(POOL, "ping", List.of(), Vals.u32(n));
    }

    private List<Long> got() {
        return receiver.calls.stream()
                .map(call -> call.event().path("value").asLong())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, id", "SQLITE, ids", "POSTGRESQL, id", "POSTGRESQL, ids"})
    void oneAddedLaterGetsEverythingAndRetentionWaitsForWhatItRefuses(Dialect dialect, String key) {
        try (Rig rig = new Rig(dir, dialect)) {
            String own = key + ": " + POOL + "\nstartLedger: " + World.START + "\nevents: {ping: {announce: false}}";
            rig.write("contracts/own.yaml", own);
            rig.emit(ping(1), ping(2));
            rig.chain.close(World.START + 5000, List.of(ping(3), World.MIMIR.claimCreated(1, "art"), ping(4)));
            rig.start("EVENT_RETENTION_DAYS=1").settle();

            receiver.status = call -> call.event().path("value").asLong() == 3 ? 422 : 204;
            rig.edit("own.yaml", own + sink(), "own");
            rig.untilHealth(
                    503,
                    "own: its sink, the webhook 127.0.0.1#",
                    "HTTP 422",
                    "at event " + EventId.of(World.START + 5000, 1, 0, 0));
            rig.clock.advance(Duration.ofDays(3));
            rig.until(() -> assertThat(rig.events(""))
                    .extracting(event -> event.path("value").asLong())
                    .containsExactly(3L, 4L));

            rig.stop();
            assertThat(got().stream().distinct()).containsExactly(1L, 2L, 3L);
            receiver.calls.clear();
            receiver.status = call -> 204;
            rig.start().emit(ping(5));
            rig.until(() -> assertThat(got()).containsExactly(3L, 4L, 5L));
            rig.untilHealth(200);
            assertThat(rig.count("outbox")).isZero();
        }
    }

    @Test
    void nothingFurtherIsSentWhileItsPositionCannotBeRecordedAndARemovedOneResumes() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/own.yaml", "id: " + POOL + sink());
            Runnable mend = rig.start().refuse("update of seq", "readers");
            rig.emit(ping(1), ping(2));
            rig.untilHealth(503, "its sink", "planted fault");
            assertThat(got()).containsExactly(1L);
            mend.run();
            rig.until(() -> assertThat(rig.count("readers where kind = 'SINK' and seq = 2"))
                    .isOne());

            rig.edit("own.yaml", "id: " + POOL, "own");
            rig.emit(ping(3));
            rig.settle();
            rig.edit("own.yaml", "id: " + POOL + sink(), "own");
            rig.until(() -> assertThat(got()).containsExactly(1L, 2L, 3L));
        }
    }

    @Test
    void aRunEndsAtTheFirstPositionThatAReplacedInstanceTriesToRecord() throws JMException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withJmx()) {
            receiver.status = call -> {
                rig.execute("update control set epoch = epoch + 1");
                return 204;
            };
            rig.write("contracts/own.yaml", "id: " + POOL + sink());
            rig.start().emit(ping(1), ping(2), ping(3));
            ManagedRouteMBean runs = JMX.newMBeanProxy(
                    ManagementFactory.getPlatformMBeanServer(),
                    new ObjectName("org.apache.camel:context=soroban-relay,type=routes,name=\"feed-sink\""),
                    ManagedRouteMBean.class);
            rig.until(() -> assertThat(runs.getExchangesCompleted()).isPositive());
            assertThat(got()).containsExactly(1L);
            assertThat(rig.count("readers where kind = 'SINK' and seq = 0")).isOne();
        }
    }

    @Test
    void oneThatDoesNotAnswerDegradesHealth() {
        CountDownLatch answer = new CountDownLatch(1);
        receiver.status = call -> World.stall(answer) ? 204 : 500;
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/own.yaml", "id: " + POOL + sink());
            rig.start("WEBHOOK_TIMEOUT_MS=600000").emit(ping(1));
            rig.untilHealth(503, "has not answered for 1m");
            answer.countDown();
            rig.untilHealth(200);
        }
    }
}
