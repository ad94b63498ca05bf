package io.sorobanrelay.cli;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.ops.Logs;
import io.sorobanrelay.ops.OpsSettings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run the service, with settings from the environment and ./.env.")
public final class RunCommand extends RelayCommand {
    private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

    /** What closing may take beyond the drain. */
    private static final Duration TEARDOWN = Duration.ofSeconds(10);

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc` and print the messages.")
    private boolean mock;

    @Option(names = "--status", description = "Same as `relay status`.")
    private boolean status;

    @Override
    public Integer call() {
        if (status) {
            return StatusCommand.print(session(), mock);
        }
        CompletableFuture<String> stop = Signals.stopRequested();
        Config config = mock
                ? session().config().with(OpsSettings.PROFILE, "mock")
                : session().config();
        Logs.forService(config, out());
        if (config.isMock() && !config.isSet(TelegramSettings.API_ROOT)) {
            try (MockTelegram telegram = MockTelegram.printingTo(out())) {
                serve(config.with(TelegramSettings.API_ROOT, telegram.url()), stop);
            }
        } else {
            serve(config, stop);
        }
        return DONE;
    }

    private static void serve(Config config, CompletableFuture<String> stop) {
        try (RelayService relay = RelayService.start(config, ServiceClock.system())) {
            CompletableFuture.anyOf(stop, relay.ended()).join();
            LOG.atInfo().addKeyValue("signal", stop.getNow(null)).log("stopping; unsent messages stay in the outbox");
            Signals.haltAfter(config.get(OpsSettings.SHUTDOWN_TIMEOUT).plus(TEARDOWN));
        }
        LOG.info("stopped");
    }
}
