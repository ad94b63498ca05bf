package io.sorobanrelay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.Main;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanCommandTest {
    @TempDir
    Path dir;

    private World world;

    @BeforeEach
    void serveTheScenario() {
        world = new World(dir, Dialect.SQLITE, new MovableClock());
        World.MIMIR.ledgers(true).forEach(world.chain::close);
        world.set("BOT_TOKEN=", "TELEGRAM_CHAT_ID=");
    }

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void reportsInTheBotsFormat() {
        JsonNode report =
                Cli.run(world, "scan", "--json", "--show", "20", "--from", "1").json();
        assertThat(report.path("format").asText()).isEqualTo("mimir-scan-v1");
        assertThat(report.path("rpcUrl").asText()).isEqualTo(world.rpc.url());
        ObjectNode market = (ObjectNode) report.at("/targets/0");
        assertThat(market.at("/events/2/payload").toString())
                .startsWith("{\"name\":\"claim_resolved\",\"claimId\":7,\"winnerSide\":2,\"summary\":\"Onchain")
                .contains("\"confidence\":100,\"evidenceHash\":\"");
        assertThat(market.at("/events/1/payload/stake").textValue()).isEqualTo("20000000");
        assertThat(market.at("/events/4/payload").toString())
                .isEqualTo("{\"name\":\"unknown\",\"eventName\":\"fee_accrued\",\"reason\":\"no decoder\"}");
        assertThat(market.remove("histogram").fieldNames())
                .toIterable()
                .hasSize(11)
                .contains("unknown:claim_challenged");
        assertThat(market.without("events").toString())
                .isEqualTo(
                        "{\"source\":\"market\",\"contractId\":\"" + World.MARKET + "\",\"pages\":13,\"eventCount\":11,"
                                + "\"truncated\":false,\"lastEventLedger\":4226733,\"cursor\":\""
                                + EventId.endOf(4_226_733) + "\",\"startLedger\":4105773,\"startClamped\":true}");
        assertThat(report.at("/targets/1/events/0/payload/deadline").longValue())
                .isEqualTo(1_787_306_400);
        assertThat(dir.resolve("data")).doesNotExist();
    }

    @Test
    void scansAnyContractAndSaysWhenItStoppedShort() {
        world.withoutMimir();
        assertThat(Cli.run(world, "scan", "--contract", World.SQUAD, "--show", "1")
                        .succeeded()
                        .out())
                .contains("events=6", "[\"fees_claimed\",", "{\"amount\":\"2000000\"}");
        assertThat(Cli.run(world, "scan", "--contract", World.SQUAD, "--pages", "2", "--json")
                        .json()
                        .at("/targets/0/truncated")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void refusesWhatItCannotDo() {
        Cli.run(world, "scan", "--from", "9999999").assertFailed(1, "past the chain's tip");
        Cli.run(world, "scan", "--pages", "0").assertFailed(2, "--pages must be from 1 to 1000");
        Cli.run(world, "scan", "--contract", "CABC").assertFailed(2, "56 characters");
        world.rpc.fail("getEvents", RpcFault.ERROR, 1);
        Cli.run(world, "scan").assertFailed(1, "-32003");
    }

    @Test
    void everyCommandHasHelp() {
        for (String command : Main.commandLine(new Session(Main.ASSEMBLY, world::config, System.out, System.err))
                .getSubcommands()
                .keySet()) {
            assertThat(Cli.run(world, command, "--help").succeeded().out()).contains("Usage: relay " + command);
        }
        assertThat(Cli.run(world, "--version").succeeded().out()).matches("Soroban Relay \\d+\\.\\d+\\.\\d+\n");
        Cli.run(world).assertFailed(2, "Usage: relay");
    }
}
