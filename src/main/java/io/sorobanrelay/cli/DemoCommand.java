package io.sorobanrelay.cli;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.mock.DemoChain;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DotEnv;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.serve.http.HttpSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Run the real service against a mock chain and a mock Telegram, and print each message.")
public final class DemoCommand extends RelayCommand {
    private static final int FAILURES_WHEN_ONCE = 2;
    /** Of each ledger file, so that there is time to watch history fill in. */
    private static final Duration LAKE_LATENCY = Duration.ofMillis(600);

    @Option(names = "--once", description = "Exit when the scenario has been delivered.")
    private boolean once;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "HTTP port (default: PORT or HEALTH_PORT, else any free one).")
    private @Nullable Integer port;

    @Mixin
    private final FaultFlags faults = new FaultFlags();

    @Override
    public Integer call() throws IOException {
        requireRange("--port", port, 0, 65535);
        CompletableFuture<String> stop = Signals.stopRequested();
        int httpPort = port != null ? port : configuredPort();
        MockChain chain = new MockChain(Network.MOCK, ServiceClock.system());
        List<Scenario> scenarios = new ArrayList<>(List.of(TeamScenario.on(chain, Instant.now())));
        session()
                .assembly()
                .plugins()
                .forEach(plugin -> plugin.demo(chain, faults.malformed).ifPresent(scenarios::add));
        int announcements = scenarios.stream().mapToInt(Scenario::announcements).sum();
        Path data = Files.createTempDirectory("soroban-relay-demo");
        try (MockRpc rpc = new MockRpc(chain, 0);
                MockTelegram telegram = MockTelegram.printingTo(out());
                DemoChain demo = new DemoChain(chain, scenarios, !once)) {
            faults.applyTo(rpc, once ? FAILURES_WHEN_ONCE : Integer.MAX_VALUE, this);
            Config config = settings(scenarios, data, rpc, telegram, httpPort);
            rpc.delayLake(LAKE_LATENCY);
            for (Scenario scenario : scenarios) {
                for (var file : scenario.definitions().entrySet()) {
                    TextFiles.replace(
                            WatchSettings.CONTRACTS_DIR.in(config).resolve(file.getKey() + ".yaml"), file.getValue());
                }
            }
            Logs.forService(config, err());
            try (RelayService relay = RelayService.start(session().assembly(), config, ServiceClock.system())) {
                out().println("Soroban Relay demo: a mock chain, the real routes, a mock Telegram."
                        + (once ? "" : " Ctrl-C stops it."));
                String url = relay.url().orElseThrow();
                out().println("Try: " + url + "/ui  " + url + "/tables/usdc/holders  " + url + "/docs");
                out().println(
                                "That table fills in from a mock lake, with transfers that are older than the RPC keeps.\n");
                demo.start();
                CompletableFuture<Void> delivered = once ? telegram.received(announcements) : new CompletableFuture<>();
                CompletableFuture.anyOf(stop, relay.ended(), delivered).join();
                if (delivered.isDone()) {
                    out().println("Delivered all " + announcements + " announcements.");
                }
            }
        } finally {
            TextFiles.deleteFolder(data);
        }
        return DONE;
    }

    /** The one setting that the demo takes from the service's. A broken .env must not stop a demo. */
    private int configuredPort() {
        try {
            Config config = session().config();
            return config.find(HttpSettings.PORT)
                    .or(() -> config.find(HttpSettings.HEALTH_PORT))
                    .orElse(0);
        } catch (OperatorError e) {
            return 0;
        }
    }

    private Config settings(List<Scenario> scenarios, Path data, MockRpc rpc, MockTelegram telegram, int port) {
        Map<String, String> environment = new HashMap<>();
        scenarios.forEach(scenario -> environment.putAll(scenario.settings()));
        return session()
                .assembly()
                .config(environment, DotEnv.ABSENT)
                .with(Config.DATA_DIR, data.toString())
                .with(RpcSettings.RPC_URL, rpc.url())
                .with(LakeSettings.HISTORY_URL, rpc.lakeUrl())
                .with(RpcSettings.NETWORK, Network.MOCK.passphrase())
                .with(WatchSettings.START_LEDGER, Long.toString(Scenario.FIRST_LEDGER - 1))
                .with(PollSettings.POLL_INTERVAL, "1000")
                .with(WatchSettings.LOOKBACK_LEDGERS, "1000")
                .with(TelegramSettings.API_ROOT, telegram.url())
                .with(TelegramSettings.BOT_TOKEN, TelegramSettings.MOCK_TOKEN)
                .with(TelegramSettings.SEND_DELAY, "0")
                .with(DeliverySettings.BURST_SIZE, "1000")
                .with(HttpSettings.HOST, "127.0.0.1")
                .with(HttpSettings.PORT, Integer.toString(port))
                .with(OpsSettings.LOG_FORMAT, "text")
                .with(OpsSettings.LOG_LEVEL, "warn");
    }
}
