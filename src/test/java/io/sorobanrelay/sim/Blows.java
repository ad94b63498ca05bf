package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.sim.Instances.Instance;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** What befalls the relay's processes, their clock and their database. Each blow gives the name under which it is counted. */
final class Blows {
    final List<Duration> takeovers = new ArrayList<>();

    private final Stage stage;
    private final Instances instances;
    private final Weather weather;
    private final Random random;

    Blows(Stage stage, Random random) {
        this.stage = stage;
        this.random = random;
        instances = stage.instances();
        weather = stage.weather();
    }

    /** The next page or message, or a few milliseconds after it. */
    void awaitMoment(Semaphore moments) throws InterruptedException {
        moments.drainPermits();
        assertThat(moments.tryAcquire(1 + random.nextInt(2), Instances.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("work goes on")
                .isTrue();
        LockSupport.parkNanos(random.nextInt(3) == 0 ? 0 : random.nextInt(150_000_000));
    }

    String kill(Instance leader) {
        instances.kill(leader);
        instances.launch(leader.replica);
        return "kill -9";
    }

    String freeze(Instance leader) {
        instances.untilAllHaveStarted();
        weather.calm = true;
        boolean midTransaction = random.nextBoolean();
        if (midTransaction) {
            whileACommitWaits(() -> leader.freeze(true));
        } else {
            leader.freeze(true);
        }
        long frozenAt = System.nanoTime();
        instances.untilALaterLedgerIsRead();
        takeovers.add(Duration.ofNanos(System.nanoTime() - frozenAt));
        leader.freeze(false);
        weather.calm = false;
        return midTransaction ? "SIGSTOP in a transaction" : "SIGSTOP";
    }

    private void whileACommitWaits(Runnable action) {
        stage.internals().whileCommitsWait(() -> {
            instances.until("a commit waits", () -> stage.internals().waitsToCommit("soroban-relay"));
            action.run();
        });
    }

    /** For twice the lease's term, with a standby that would gladly take over. */
    String slowCommit() {
        instances.untilAllHaveStarted();
        instances.untilALaterLedgerIsRead();
        AtomicLong before = new AtomicLong();
        whileACommitWaits(() -> {
            before.set(stage.internals().handovers());
            instances.untilLedgersPass(17);
        });
        instances.untilALaterLedgerIsRead();
        assertThat(stage.internals().handovers())
                .as("changes of leader after a slow commit")
                .isEqualTo(before.get());
        return "slow commit";
    }

    /** The process that saw the step must itself go on reading and sending. */
    String stepClock(Instance leader) throws IOException, InterruptedException {
        int hoursOff = random.nextInt(4) == 0 ? 1 : -1;
        instances.clock.set(hoursOff);
        instances.until("the leader sees the step", () -> {
            Instant now =
                    Instant.parse(leader.api().get("/livez").path("checkedAt").asText());
            return Duration.between(Instant.now(), now).abs().toMinutes() > 50;
        });
        instances.untilLedgersPass(3);
        instances.untilALaterLedgerIsRead();
        awaitMoment(weather.messageArrived);
        return hoursOff < 0 ? "clock set back" : "clock set forward";
    }

    String lockSqlite() {
        stage.world().database().transaction(sql -> {
            instances.untilLedgersPass(4);
            return true;
        });
        return "SQLite locked";
    }

    String crashPostgres() {
        // An instance that cannot reach its database at start-up exits, by design.
        instances.untilAllHaveStarted();
        String checkpointer = "pg_stat_activity where backend_type = 'checkpointer'";
        long before =
                stage.world().rows("select pid from " + checkpointer).get(0).number("pid");
        // When one backend is killed, the server drops every session and recovers from its log.
        ProcessHandle.of(stage.world()
                        .rows("select pg_backend_pid() as pid")
                        .get(0)
                        .number("pid"))
                .orElseThrow()
                .destroyForcibly();
        instances.until(
                "the server has restarted", () -> stage.world().count(checkpointer + " and pid <> " + before) == 1);
        return "PostgreSQL crash";
    }
}
