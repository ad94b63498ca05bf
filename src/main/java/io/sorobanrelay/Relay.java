package io.sorobanrelay;

import io.sorobanrelay.common.Resources;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.HttpSettings;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.config.Provenance;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.http.WebServer;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Controls;
import io.sorobanrelay.ops.Diagnostics;
import io.sorobanrelay.ops.Health;
import io.sorobanrelay.ops.LogBuffer;
import io.sorobanrelay.ops.Logs;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.RelayBean;
import io.sorobanrelay.ops.StatusFile;
import io.sorobanrelay.ops.StatusText;
import io.sorobanrelay.stellar.RpcPool;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.InstanceLock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running service: it opens what it needs, and closes it in the reverse order. */
public final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

    private final Parts parts;
    private final Duty duty;
    private final Deque<Runnable> closers;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final StatusFile statusFile;
    private final @Nullable WebServer web;

    private Relay(Parts parts, InstanceLock lock, Deque<Runnable> closers) {
        Config config = parts.config;
        Ops ops = parts.ops;
        this.parts = parts;
        this.closers = closers;
        duty = new Duty(parts, lock);
        Controls controls = new Switchboard(parts, duty);
        Health health = new Health(config, controls::vitals, ops);
        LogBuffer log = new LogBuffer(config, ops);
        closers.push(Logs.copyInto(log));
        statusFile = new StatusFile(config, health, ops);
        web = HttpSettings.binding(config)
                .map(binding -> new WebServer(config, binding, ops))
                .orElse(null);
        if (web != null) {
            closers.push(web::close);
        }
        new Wiring(parts, duty, new Diagnostics(health, new StatusText(config, ops), log))
                .wire(controls, statusFile, web);
        closers.push(new RelayBean(health, controls).register());
    }

    /**
     * Returns once HTTP is up. Polling begins when the RPC has passed its check; {@link #ended} fails if it does not.
     *
     * @throws OperatorError for settings, storage or a port that cannot be used
     */
    public static Relay start(Config config, ServiceClock clock) {
        Watchlist watchlist = Watchlist.forService(config);
        config.check(Config.SETTINGS, watchlist.problems());
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            boolean servesOnly = OpsSettings.servesOnly(config);
            boolean postsForMimir = watchlist.has(Followed.Role.MIMIR) && config.get(TelegramSettings.NOTIFY_ENABLED);
            InstanceLock lock = servesOnly
                    ? () -> {}
                    : postsForMimir
                            ? InstanceLock.acquireInPlaceOfTheBot(config, clock)
                            : InstanceLock.acquire(config, clock);
            closers.push(lock::close);
            Database database = Databases.forService(config, !servesOnly);
            closers.push(database::close);
            ControlTable.checkNetwork(database, config.get(ChainSettings.NETWORK));
            Relay relay = new Relay(new Parts(config, watchlist, database, clock), lock, closers);
            relay.open();
            return relay;
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private void open() {
        logStart();
        closers.push(parts.routes::close);
        closers.push(this::stopWorkers);
        OwnRoutes own = new OwnRoutes(parts.config);
        CamelContext camel = parts.routes.prepare(own::addLibraries).start();
        Set<String> named = parts.watchlist.contracts().stream()
                .flatMap(contract -> contract.destinations().stream())
                .filter(destination ->
                        destination.kind() == Destination.Kind.ROUTE && !OpsSettings.servesOnly(parts.config))
                .map(Destination::address)
                .collect(Collectors.toSet());
        parts.ownRoutes.open(camel, own.start(camel, named));
        if (web != null) {
            web.listen();
        }
        parts.ops.audit().record(AuditKind.BOOT, null, "version " + Resources.version());
        parts.workers.execute(() -> {
            try {
                duty.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException e) {
                ended.completeExceptionally(e);
            }
        });
    }

    private void logStart() {
        LOG.info(
                "Soroban Relay {} on {}, RPC {}, database {}",
                Resources.version(),
                parts.config.get(ChainSettings.NETWORK).label(),
                parts.rpc.addresses().stream().map(RpcPool.Address::origin).collect(Collectors.joining(" then ")),
                parts.database.name());
        Provenance provenance = new Provenance(parts.config);
        LOG.info("config {}", provenance.summary());
        provenance.warnings().forEach(warning -> LOG.warn("config {}", warning));
        parts.watchlist.notes().forEach(LOG::info);
    }

    /** Completes when the service is closed, and exceptionally when it cannot go on. */
    public CompletableFuture<Void> ended() {
        return ended;
    }

    public Optional<String> url() {
        return Optional.ofNullable(web).map(WebServer::url);
    }

    /** Lets the page and the sends in hand finish, within SHUTDOWN_TIMEOUT_MS. Unsent messages stay in the outbox. */
    @Override
    public void close() {
        ended.complete(null);
        Duration limit = parts.config.get(OpsSettings.SHUTDOWN_TIMEOUT);
        duty.retire(limit);
        if (web != null) {
            web.drain(limit);
        }
        statusFile.write();
        parts.ops.audit().record(AuditKind.SHUTDOWN, null, "");
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private void stopWorkers() {
        parts.workers.shutdownNow();
        try {
            if (!parts.workers.awaitTermination(1, TimeUnit.SECONDS)) {
                LOG.warn("stopping with work in hand; it is done again at the next start");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
