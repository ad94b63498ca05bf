package io.sorobanrelay;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.status.RelayMXBean;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/**
 * Thousands of polls on a moved clock, through outages of the RPC and Telegram. It is one test with a JVM to itself: what
 * another test had left behind would be freed meanwhile, and hide a leak.
 */
@Tag("long")
class SoakIT {
    private static final long MOST_HEAP_GROWTH = 4 << 20;

    @TempDir
    Path dir;

    private record Use(long heap, long threads, long connections) {}

    private static Use use(Rig rig) {
        rig.posts.clear();
        long heap = Long.MAX_VALUE;
        // The serial collector leaves some garbage in place, and counts it as used, in all but every fourth collection.
        for (int collection = 0; collection < 4; collection++) {
            System.gc();
            heap = Math.min(
                    heap,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return new Use(
                heap,
                Thread.getAllStackTraces().size(),
                rig.count("pg_stat_activity where datname = current_database()"));
    }

    private static void cycles(Rig rig, int count) throws Exception {
        RelayMXBean relay = JMX.newMXBeanProxy(
                ManagementFactory.getPlatformMBeanServer(),
                new ObjectName("io.sorobanrelay:type=Relay"),
                RelayMXBean.class);
        Semaphore polls = new Semaphore(0);
        rig.rpc.intercept((method, params, exchange) -> {
            polls.release(method.equals("getEvents") ? 1 : 0);
            return false;
        });
        for (int cycle = 0; cycle < count; cycle++) {
            if (cycle % 100 == 10) {
                rig.rpc.fail("getEvents", List.of(RpcFault.values()).get(cycle / 100 % RpcFault.values().length), 10);
            }
            if (cycle % 100 == 50) {
                rig.refuseTelegram("sendMessage", 502, "Bad Gateway");
            }
            if (cycle % 100 == 70) {
                rig.telegram.intercept(Interceptor.NONE);
            }
            rig.emit(cycle % 3 == 0 ? new MockEvent[] {World.MIMIR.claimCreated(cycle, "crypto")} : new MockEvent[0]);
            rig.clock.advance(Duration.ofSeconds(30));
            polls.drainPermits();
            // Resuming makes a poll due at once, which spares the wait until the schedule next looks at the clock.
            do {
                rig.clock.advance(Duration.ofMillis(200));
                relay.resume();
            } while (!polls.tryAcquire(5, TimeUnit.MILLISECONDS));
        }
        rig.settle();
    }

    private static Use growth(Rig rig, int cycles) throws Exception {
        Use before = use(rig);
        cycles(rig, cycles);
        Use after = use(rig);
        assertThat(rig.poller().path("cycles").asLong()).isGreaterThan(cycles);
        assertThat(rig.count("outbox")).isZero();
        Use growth = new Use(
                after.heap - before.heap, after.threads - before.threads, after.connections - before.connections);
        System.out.println("soak of " + cycles + " cycles grew by " + growth);
        return growth;
    }

    @Test
    void heapThreadsAndConnectionsStayFlatUntilALeakIsPlanted() throws Exception {
        try (Rig rig =
                new Rig(dir, Dialect.POSTGRESQL).withBot().start("EVENT_RETENTION_DAYS=1", "LOG_BUFFER_LINES=50")) {
            cycles(rig, 200);
            Use growth = growth(rig, Integer.getInteger("relay.cycles", 2000));
            assertThat(growth.heap).isLessThan(MOST_HEAP_GROWTH);
            assertThat(growth.threads).isLessThan(10);
            assertThat(growth.connections).isLessThan(6);

            List<byte[]> leaked = leakOnEveryLogLine();
            assertThat(growth(rig, 200).heap)
                    .as("after %d leaks", leaked.size())
                    .isGreaterThan(MOST_HEAP_GROWTH);
        }
    }

    private static List<byte[]> leakOnEveryLogLine() {
        List<byte[]> leaked = new CopyOnWriteArrayList<>();
        var leak = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                leaked.add(new byte[256 << 10]);
            }
        };
        leak.start();
        ((LoggerContext) LoggerFactory.getILoggerFactory()).getLogger("ROOT").addAppender(leak);
        return leaked;
    }
}
