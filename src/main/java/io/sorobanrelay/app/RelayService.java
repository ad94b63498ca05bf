package io.sorobanrelay.app;

import io.sorobanrelay.common.Resources;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Provenance;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.http.WebServer;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.LogBuffer;
import io.sorobanrelay.ops.Logs;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.OpsSettings;
import io.sorobanrelay.source.RpcPool;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.status.Controls;
import io.sorobanrelay.status.Diagnostics;
import io.sorobanrelay.status.Health;
import io.sorobanrelay.status.RelayBean;
import io.sorobanrelay.status.StatusFile;
import io.sorobanrelay.status.StatusText;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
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
public final class RelayService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RelayService.class);

    private final Parts parts;
    private final Leadership leadership;
    private final Deque<Runnable> closers;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final StatusFile statusFile;
    private final @Nullable WebServer web;

    private RelayService(Parts parts, InstanceLock lock, Deque<Runnable> closers) {
        Config config = parts.config;
        Ops ops = parts.ops;
        this.parts = parts;
        this.closers = closers;
        leadership = new Leadership(parts, lock);
        Controls controls = new OperatorControls(parts, leadership);
        Health health = new Health(config, controls::snapshot, ops);
        LogBuffer log = new LogBuffer(config, ops);
        closers.push(Logs.copyInto(log));
        statusFile = new StatusFile(config, health, ops);
        web = HttpSettings.binding(config)
                .map(binding -> new WebServer(config, binding, ops))
                .orElse(null);
        if (web != null) {
            closers.push(web::close);
        }
        new Wiring(parts, leadership, new Diagnostics(health, new StatusText(config, ops), log))
                .wire(controls, statusFile, web);
        closers.push(new RelayBean(health, controls).register());
    }

    /**
     * Returns once HTTP is up. Polling begins when the RPC has passed its check; {@link #ended} fails if it does not.
     *
     * @throws OperatorError for settings, storage or a port that cannot be used
     */
    public static RelayService start(Config config, ServiceClock clock) {
        Catalog catalog = Catalog.forService(config);
        config.check(Config.SETTINGS, catalog.problems());
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            boolean servesOnly = OpsSettings.servesOnly(config);
            boolean postsForMimir = catalog.has(Watch.Role.MIMIR) && config.get(TelegramSettings.NOTIFY_ENABLED);
            InstanceLock lock = servesOnly
                    ? () -> {}
                    : postsForMimir
                            ? InstanceLock.acquireInPlaceOfTheBot(config, clock)
                            : InstanceLock.acquire(config, clock);
            closers.push(lock::close);
            Database database = Databases.forService(config, !servesOnly);
            closers.push(database::close);
            ControlTable.checkNetwork(database, config.get(RpcSettings.NETWORK));
            RelayService relay = new RelayService(new Parts(config, catalog, database, clock), lock, closers);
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
        UserRoutes own = new UserRoutes(parts.config);
        CamelContext camel = parts.routes.prepare(own::addLibraries).start();
        Set<String> named = parts.catalog.contracts().stream()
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
                leadership.run();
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
                parts.config.get(RpcSettings.NETWORK).label(),
                parts.rpc.addresses().stream().map(RpcPool.Address::origin).collect(Collectors.joining(" then ")),
                parts.database.name());
        Provenance provenance = new Provenance(parts.config);
        LOG.info("config {}", provenance.summary());
        provenance.warnings().forEach(warning -> LOG.warn("config {}", warning));
        parts.catalog.notes().forEach(LOG::info);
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
        leadership.retire(limit);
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
