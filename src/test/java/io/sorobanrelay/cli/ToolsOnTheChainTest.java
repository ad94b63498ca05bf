package io.sorobanrelay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tools against an RPC that throttles or is down, and a chain whose ledgers are not five seconds apart. */
class ToolsOnTheChainTest {
    private static final String TOKEN = TokenScenario.CONTRACT;

    @TempDir
    Path dir;

    private Rig rig;
    private String file;

    @BeforeEach
    void open() {
        rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        TokenScenario.deploy(rig.chain);
        file = rig.write("contracts/coin.yaml", "extends: sep41-token\nid: " + TOKEN)
                .toString();
    }

    @AfterEach
    void close() {
        rig.close();
    }

    /** Answers the method's first call with a 429, and notes any call that comes before the wait is over. */
    private List<String> throttle(String throttled, String retryAfter) {
        List<String> calls = new CopyOnWriteArrayList<>();
        AtomicLong refusedAt = new AtomicLong();
        rig.rpc.intercept((method, params, exchange) -> {
            if (calls.isEmpty() && method.equals(throttled)) {
                calls.add("refused");
                refusedAt.set(System.nanoTime());
                exchange.getResponseHeaders().set("Retry-After", retryAfter);
                LoopbackServer.reply(exchange, 429, "Too Many Requests");
                return true;
            }
            if (!calls.isEmpty()
                    && System.nanoTime() - refusedAt.get() < Long.parseLong("0" + retryAfter) * 1_000_000_000L) {
                calls.add("too soon");
            }
            return false;
        });
        return calls;
    }

    @ParameterizedTest
    @CsvSource({"add, simulateTransaction, 2", "check, getEvents, 1", "scan, getHealth, ''", "doctor, getNetwork, 1"})
    void eachWaitsOutA429(String command, String method, String retryAfter) throws IOException {
        rig.emit(TokenScenario.transfer(TOKEN, 0));
        List<String> calls = throttle(method, retryAfter);
        if (command.equals("add")) {
            Files.delete(Path.of(file));
        }
        Cli run = Cli.run(
                rig,
                Map.of("add", new String[] {"add", TOKEN}, "check", new String[] {"check", file})
                        .getOrDefault(command, new String[] {command}));
        assertThat(run.succeeded().out()).contains(command.equals("doctor") ? "All is well" : "250");
        assertThat(calls).containsExactly("refused");
    }

    @Test
    void aWaitPastTheBoundIsNotBegun() {
        List<String> calls = throttle("getEvents", "121");
        Cli.run(rig, "scan").assertFailed(1, "waits at most 2 minutes");
        assertThat(calls).containsExactly("refused");
    }

    @Test
    void anAddressThatThrottlesIsWaitedForWhenTheOtherIsDown() {
        rig.set("STELLAR_RPC_URL=http://127.0.0.1:9," + rig.rpc.url());
        List<String> calls = throttle("getEvents", "1");
        Cli.run(rig, "scan").succeeded();
        assertThat(calls).containsExactly("refused");
    }

    @Test
    void checkFailsWhenItCannotReachTheRpcUnlessItIsToldNotToAsk() {
        rig.set("STELLAR_RPC_URL=http://127.0.0.1:9");
        Cli check = Cli.run(rig, "check", file);
        check.assertFailed(1, "could not be tried on real events");
        assertThat(check.out()).contains("coin is valid");
        Cli.run(rig, "check", file, "--show", "0").succeeded();
    }

    @Test
    void checkFailsWhenNoEventFits() {
        Cli.run(rig, "check", file).succeeded();
        rig.emit(MockEvent.of(TOKEN, "transfer", List.of(), Vals.u32(1)));
        Cli.run(rig, "check", file).assertFailed(1, "malformed");
        rig.emit(MockEvent.of(TOKEN, "undescribed", List.of(), Vals.u32(1)));
        Cli.run(rig, "check", file).assertFailed(1, "malformed");
        rig.emit(TokenScenario.transfer(TOKEN, 0));
        Cli.run(rig, "check", file).succeeded();
    }

    /** Before v27.1 getHealth has no close times. */
    @ParameterizedTest
    @ValueSource(ints = {26, 30})
    void theLastHourItsRateAndRetentionGoByCloseTimes(int protocol) {
        rig.chain.speak(protocol);
        rig.chain.pace(Duration.ofMillis(500));
        long tip = World.START + 10_000;
        for (long ago : List.of(7300L, 7100L, 0L)) {
            rig.chain.closeAt(
                    tip - ago, rig.clock.instant().minusMillis(500 * ago), List.of(TokenScenario.transfer(TOKEN, 0)));
        }
        assertThat(Cli.run(rig, "check", file).succeeded().out())
                .contains("Of 2 recent events", "Ledgers " + (tip - 7200) + " to " + tip, "2 messages an hour");

        rig.set("EVENT_RETENTION_DAYS=1");
        rig.write("contracts/coin.yaml", "id: " + TOKEN + "\nstartLedger: 100");
        assertThat(Cli.run(rig, "doctor").out()).contains("history before about ledger " + (tip - 172_800));
        rig.start()
                .until(() -> assertThat(
                                rig.contract("coin").at("/missing/0/from").asLong())
                        .isEqualTo(tip - 172_800));
    }

    @Test
    void aQuietHourIsAnHourAtAnyPace() {
        rig.chain.pace(Duration.ofSeconds(2));
        assertThat(Cli.run(rig, "check", file, "--from", "" + (World.START - 1799))
                        .succeeded()
                        .out())
                .contains("are about " + Text.span(Duration.ofHours(1)) + ",");
    }
}
