package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Pager;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example deposits.yaml on the packaged jar, with PostgreSQL, a leader, and a replica that only serves. */
class ExchangeIT {
    private static final String HOT = "GB2N4B6E5EMVGSY3IYHDIZN3EFWOBTBL2RMOIKV26DZCISG2BDIGGGO6";
    private static final String CUSTOMER = Vals.account("customer");
    private static final String OUTSIDE = Vals.account("outside");
    private static final String OPS = "ops-token-0123456789";
    private static final long XLM = 10_000_000;

    @TempDir
    Path dir;

    private static long pay(World world, String from, String to, long lumens, long hotAfterwards) {
        synchronized (world.chain) {
            world.chain.storage().entries().hold(HOT, Asset.NATIVE, Network.TESTNET, hotAfterwards * XLM);
            return world.emit(MockEvent.of(
                            Asset.NATIVE.contractId(Network.TESTNET),
                            "transfer",
                            List.of(Vals.address(from), Vals.address(to), Vals.text("native")),
                            Vals.i128(lumens * XLM)))
                    .get(0)
                    .id()
                    .ledger();
        }
    }

    private static void until(ThrowingRunnable assertion) {
        await().atMost(World.PATIENCE).dontCatchUncaughtExceptions().untilAsserted(assertion);
    }

    @Test
    void aCustomerIsAddedTheirDepositIsSeenAndALowBalancePagesAndIsResolved() throws Exception {
        try (World world = new World(dir, Dialect.POSTGRESQL, Clock.systemUTC());
                Receiver backEnd = new Receiver();
                Pager pager = new Pager()) {
            world.withoutMimir();
            world.set("OPS_TOKEN=" + OPS, "DEPOSITS_URL=" + backEnd.url(), "WEBHOOK_SECRET=" + Receiver.SECRET);
            world.write(
                    "contracts/deposits.yaml",
                    Files.readString(Path.of("data/examples/deposits.yaml"))
                            .replace("{pagerduty: \"${PAGERDUTY_KEY}\"}", pager.destination(Pager.KEY)));
            world.chain.storage().entries().hold(HOT, Asset.NATIVE, Network.TESTNET, 5000 * XLM);
            try (JarProcess leader = JarProcess.jar(dir, world.env, "run")) {
                leader.awaitOut("following");
                world.set("RELAY_ROLE=api");
                try (JarProcess replica = JarProcess.jar(dir, world.env, "run");
                        Feed received = new Feed(
                                replica.url() + "/tables/deposits/received/stream", "Authorization", "Bearer " + OPS)) {
                    HttpResponse<String> added = world.request(
                            "PUT", replica.url() + "/lists/customers/" + CUSTOMER, "Authorization", "Bearer " + OPS);
                    long ledger = pay(world, OUTSIDE, CUSTOMER, 250, 5000);
                    assertThat(World.json(added.body()).path("fromLedger").asLong(Long.MAX_VALUE))
                            .isLessThanOrEqualTo(ledger);
                    until(() -> assertThat(received.rows("customer"))
                            .hasEntrySatisfying(
                                    CUSTOMER,
                                    row -> assertThat(row.path("total").asLong())
                                            .isEqualTo(250 * XLM)));
                    until(() -> assertThat(backEnd.verified).hasSize(1));
                    JsonNode deposit = backEnd.verified.get(0).event();
                    assertThat(deposit.path("alert").asText() + " "
                                    + deposit.at("/fields/to").asText() + " "
                                    + deposit.at("/fields/amount").asText())
                            .isEqualTo("deposit " + CUSTOMER + " 2500000000");

                    pay(world, HOT, OUTSIDE, 4200, 800);
                    until(() -> assertThat(pager.open).hasSize(1));
                    JsonNode page = pager.accepted.get(0).path("payload");
                    assertThat(page.path("severity").asText() + ": "
                                    + page.path("summary").asText())
                            .isEqualTo("critical: The hot wallet is down to 800.0000000 XLM");

                    pay(world, OUTSIDE, HOT, 3000, 3800);
                    until(() -> assertThat(pager.open).isEmpty());
                    assertThat(pager.accepted).hasSize(2);
                    assertThat(backEnd.calls).hasSize(1);
                }
            }
        }
    }
}
