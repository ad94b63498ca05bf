package io.sorobanrelay.ingest.poll;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each step of a batch's route does its own job, and its MBean counts it. */
class RouteStepsTest {
    private static final List<String> BATCH_STEPS =
            List.of("render", "lock", "admit", "project", "store", "fold", "discover", "announce", "advance");

    @TempDir
    Path dir;

    private static long counter(String step, String attribute) throws JMException {
        ObjectName name =
                new ObjectName("org.apache.camel:context=soroban-relay,type=processors,name=\"" + step + "\"");
        return (Long) ManagementFactory.getPlatformMBeanServer().getAttribute(name, attribute);
    }

    /** Has each reply go back to the start, and give every event twice. */
    private static void repeatEverything(Rig rig) {
        rig.rpc.intercept((method, params, exchange) -> {
            if (method.equals("getEvents")) {
                ObjectNode fromTheStart = params.<ObjectNode>deepCopy().put("startLedger", World.START);
                fromTheStart.withObject("/pagination").remove("cursor");
                ObjectNode reply = rig.rpc.reply(method, fromTheStart);
                reply.withArray("/result/events")
                        .addAll(reply.withArray("/result/events").deepCopy());
                LoopbackServer.reply(exchange, 200, reply);
            }
            return method.equals("getEvents");
        });
    }

    /** With the clock standing still, which makes one poll. */
    private static void awaitStored(Rig rig, int events) {
        rig.untilStill(
                () -> assertThat(rig.get("/metrics").body()).contains("relay_events_stored_total " + events + ".0"));
    }

    @Test
    void theIdempotentConsumerDropsRepeatsWithinAPageAndBehindTheCursor() throws JMException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withJmx()) {
            repeatEverything(rig);
            rig.emitClaims(1, 3);
            awaitStored(rig.start("EVENT_DEDUP_WINDOW=0"), 3);
            assertThat(counter("decode", "ExchangesCompleted")).isEqualTo(6);
            assertThat(counter("dedup", "DuplicateMessageCount")).isEqualTo(3);

            rig.emitClaims(4, 4);
            rig.clock.advance(Duration.ofSeconds(1));
            awaitStored(rig, 4);
            assertThat(counter("dedup", "DuplicateMessageCount")).isEqualTo(3 + 7);
            assertThat(counter("match", "ExchangesCompleted")).isEqualTo(4);
            assertThat(rig.rows("select last_seq from control").get(0).number("last_seq"))
                    .as("no repeat reached the transaction")
                    .isEqualTo(4);
        }
    }

    @Test
    void theCategoryStepKeepsAnEventFromChatsAndNotFromWebhooks() throws JMException {
        try (Receiver receiver = new Receiver();
                Rig rig = new Rig(dir, Dialect.SQLITE).withJmx()) {
            rig.emit(
                    World.MIMIR.claimCreated(1, "art"),
                    World.MIMIR.claimCreated(2, "sports"),
                    MockEvent.of(World.MARKET, "unheard_of", List.of(), Vals.u32(1)));
            rig.start("NOTIFY_CATEGORIES=art", "WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET)
                    .settle();

            assertThat(rig.claims()).containsExactly(1L);
            assertThat(receiver.calls).hasSize(2);
            // Camel counts those that pass a filter.
            assertThat(counter("match", "ExchangesCompleted")).isEqualTo(3);
            assertThat(counter("match", "FilteredCount")).isEqualTo(2);
            assertThat(counter("category", "ExchangesCompleted")).isEqualTo(2);
            assertThat(counter("category", "FilteredCount")).isEqualTo(1);
            for (String step : BATCH_STEPS) {
                assertThat(counter(step, "ExchangesCompleted")).as(step).isPositive();
            }
            assertThat(counter("fetch", "ExchangesCompleted")).isPositive();
        }
    }

    @Test
    void historyPassesTheSameStepsAsTheTip() throws JMException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withJmx()) {
            rig.withoutMimir();
            rig.write(
                    "contracts/own.yaml",
                    "id: " + Edits.pool(1) + "\nstartLedger: " + World.START + Edits.PINGS + Edits.CHAT);
            rig.chain.close(Edits.pings(1, 1, 3));
            rig.chain.close(World.START + 5000, List.of());
            rig.chain.retain(100);
            // The RPC gives none of the contract's pages, so whatever the steps count has come from the lake.
            rig.rpc.intercept((method, params, exchange) ->
                    params.toString().contains(Edits.pool(1)) && World.stall(new CountDownLatch(1)));
            rig.start("HISTORY_URL=" + rig.rpc.lakeUrl());

            rig.untilStill(() -> assertThat(rig.count("events")).isEqualTo(3));
            rig.untilStill(() -> {
                long batches = counter("commit-history", "ExchangesCompleted");
                assertThat(batches).isPositive();
                for (String step : BATCH_STEPS) {
                    assertThat(counter(step, "ExchangesCompleted")).as(step).isGreaterThanOrEqualTo(batches);
                }
            });
            for (String step : List.of("decode", "dedup", "match")) {
                assertThat(counter(step, "ExchangesCompleted")).as(step).isEqualTo(3);
            }
            assertThat(counter("fetch", "ExchangesCompleted")).isZero();
            assertThat(counter("match", "FilteredCount"))
                    .as("history is not announced")
                    .isZero();
        }
    }

    @Test
    void theNextPageIsDecodedInTheRouteWhileOneWaitsToCommitAndIsDroppedIfThatFails() throws JMException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withJmx().start("NOTIFY_ENABLED=false")) {
            // With the clock standing still, no poll follows the first.
            rig.untilStill(() -> assertThat(rig.poller().path("cycles").asInt()).isOne());
            rig.rpc.intercept((method, params, exchange) -> {
                boolean large = params.at("/pagination/limit").asInt() > 10;
                if (large) {
                    LoopbackServer.reply(
                            exchange, 200, "{\"error\":{\"code\":-32602,\"message\":\"limit must not exceed 10\"}}");
                }
                return large;
            });
            Runnable mend = rig.refuse("insert", "events");
            rig.emitClaims(1, 95);
            // This holds the lock that the first page waits for.
            rig.database().transaction(sql -> {
                ControlTable.lock(sql);
                rig.clock.advance(Duration.ofSeconds(1));
                rig.untilStill(() ->
                        assertThat(counter("decode", "ExchangesCompleted")).isEqualTo(20));
                return true;
            });
            rig.untilStill(() -> assertThat(rig.log()).contains("planted fault"));
            assertThat(rig.count("events")).isZero();

            mend.run();
            rig.untilCaughtUp();
            assertThat(counter("dedup", "DuplicateMessageCount")).isZero();
            assertThat(Stored.all(rig.database()))
                    .map(StoredEvent::subject)
                    .isEqualTo(World.ids(1, 95).stream()
                            .map(id -> StoredEvent.subjectOf(id.toString()))
                            .toList());
        }
    }

    @Test
    void aFetchThatFailsIsCountedAsAFailure() throws JMException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE).withJmx()) {
            rig.rpc.fail("getEvents", RpcFault.HTTP_500, Integer.MAX_VALUE);
            rig.start()
                    .untilStill(() ->
                            assertThat(counter("fetch", "ExchangesFailed")).isOne());
            assertThat(counter("fetch", "ExchangesCompleted")).isZero();
        }
    }
}
