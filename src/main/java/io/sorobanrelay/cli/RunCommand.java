package io.sorobanrelay.cli;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.ops.Logs;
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
        Config config = session().config(mock);
        Logs.forService(config, out());
        return withTelegram(config, out(), settings -> serve(settings, stop));
    }

    private int serve(Config config, CompletableFuture<String> stop) {
        try (RelayService relay = RelayService.start(session().assembly(), config, ServiceClock.system())) {
            CompletableFuture.anyOf(stop, relay.ended()).join();
            LOG.atInfo().addKeyValue("signal", stop.getNow(null)).log("stopping; unsent messages stay in the outbox");
            Signals.haltAfter(config.get(RelayService.SHUTDOWN_TIMEOUT).plus(TEARDOWN));
        }
        LOG.info("stopped");
        return DONE;
    }
}
