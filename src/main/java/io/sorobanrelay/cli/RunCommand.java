package io.sorobanrelay.cli;

import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Logs;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run the service, with settings from the environment and ./.env.")
public final class RunCommand extends RelayCommand {
    private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

    /** What closing may take beyond the drain. */
    private static final Duration TEARDOWN = Duration.ofSeconds(10);

    private static final Backoff BETWEEN_TRIES = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15));

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc` and print the messages.")
    private boolean mock;

    @Option(names = "--status", description = "Same as `relay status`.")
    private boolean status;

    @Option(
            names = "--wait",
            description = "If it cannot start, say why and keep trying, in place of exiting. For a supervisor that"
                    + " would restart it at once.")
    private boolean wait;

    @Override
    public Integer call() {
        if (status) {
            return StatusCommand.print(session(), mock);
        }
        CompletableFuture<String> stop = Signals.stopRequested();
        Config config = session().config(mock);
        Logs.forService(config, out());
        return withTelegram(
                config,
                out(),
                settings -> start(settings, stop)
                        .map(relay -> serve(relay, settings, stop))
                        .orElse(DONE));
    }

    /** Empty if it was stopped while it waited. Each try reads the definitions again, but the settings stay as they were. */
    private Optional<RelayService> start(Config config, CompletableFuture<String> stop) {
        String reported = "";
        for (int failures = 1; !stop.isDone(); failures++) {
            try {
                return Optional.of(RelayService.start(session().assembly(), config, ServiceClock.system()));
            } catch (OperatorError e) {
                if (!wait) {
                    throw e;
                }
                if (!reported.equals(e.getMessage())) {
                    reported = String.valueOf(e.getMessage());
                    session().report(e);
                    err().println("Waiting for that to be mended. A change of settings needs a new start.");
                }
            }
            stop.copy()
                    .completeOnTimeout("", BETWEEN_TRIES.after(failures).toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        return Optional.empty();
    }

    private int serve(RelayService relay, Config config, CompletableFuture<String> stop) {
        try (relay) {
            CompletableFuture.anyOf(stop, relay.ended()).join();
            LOG.atInfo().addKeyValue("signal", stop.getNow(null)).log("stopping; unsent messages stay in the outbox");
            Signals.haltAfter(config.get(RelayService.SHUTDOWN_TIMEOUT).plus(TEARDOWN));
        }
        LOG.info("stopped");
        return DONE;
    }
}
