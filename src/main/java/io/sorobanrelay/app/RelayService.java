package io.sorobanrelay.app;

import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.definition.file.LiveCatalog;
import io.sorobanrelay.delivery.route.RouteSender;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DataPath;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Provenance;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.LogBuffer;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.serve.http.HttpSettings;
import io.sorobanrelay.serve.http.WebServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running service: it opens what it needs, and closes it in the reverse order. */
public final class RelayService implements AutoCloseable {
    public static final SettingGroup SETTINGS = new SettingGroup("Operations");
    public static final Setting<Duration> SHUTDOWN_TIMEOUT = SETTINGS.declare(
                    "SHUTDOWN_TIMEOUT_MS",
                    Parsers.millis(0),
                    "How long a stop waits for the page and the sends in hand.")
            .byDefault(10_000);
    public static final DataPath LOCK_FILE = DataPath.state(
            SETTINGS, "INSTANCE_LOCK_FILE", "poller.lock", "Keeps a second instance off a SQLite database.");

    private static final Logger LOG = LoggerFactory.getLogger(RelayService.class);

    private final Config config;
    private final Ops ops;
    private final Deque<Runnable> closers;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Wiring.Wired wired;
    private final @Nullable WebServer web;

    private RelayService(Assembly assembly, Definitions definitions, Deque<Runnable> closers, ServiceClock clock) {
        this.config = definitions.config();
        this.closers = closers;
        LiveCatalog live = new LiveCatalog(definitions);
        Catalog catalog = live.get();
        config.check(config.settings(), catalog.problems());
        InstanceLock lock = new InstanceLock(assembly, config, clock, true);
        closers.push(lock::close);
        Database database = Databases.forService(config, OpsSettings.servesOnly(config) ? null : new LogUpgrade(clock));
        closers.push(database::close);
        ControlTable.checkNetwork(database, config.get(RpcSettings.NETWORK));

        live.relist(database);

        ops = Ops.of(config, clock);
        LogBuffer log = new LogBuffer(config, ops);
        closers.push(Logs.copyInto(log));
        web = HttpSettings.binding(config)
                .map(binding -> new WebServer(config, binding, ops))
                .orElse(null);
        if (web != null) {
            closers.push(web::close);
        }
        Wiring wiring = new Wiring(assembly, definitions, live, database, ops);
        wired = wiring.wire(lock, log, web);
        closers.push(wired.bean().register());
        logStart(wiring.rpc, database, catalog);
        closers.push(wiring.routes::close);
        closers.push(definitions.senders()::close);
        closers.push(() -> stop(wiring.workers));
        UserRoutes own = new UserRoutes(config);
        own.start(
                wiring.routes.prepare(own::addLibraries).start(clock.beat(), true),
                definitions.senders().get(RouteSender.class),
                catalog.destinations());
        if (web != null) {
            web.listen();
        }
        ops.audit().record(AuditKind.BOOT, null, "version " + Resources.version());
        wiring.workers.execute(this::lead);
    }

    /**
     * Returns once HTTP is up. Polling begins when the RPC has passed its check; {@link #ended} fails if it does not.
     *
     * @throws OperatorError for settings, storage or a port that cannot be used
     */
    public static RelayService start(Assembly assembly, Config config, ServiceClock clock) {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            return new RelayService(assembly, assembly.definitions(config, clock), closers, clock);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private void lead() {
        try {
            wired.leadership().run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            ended.completeExceptionally(e);
        }
    }

    private void logStart(RpcPool rpc, Database database, Catalog catalog) {
        String network = config.get(RpcSettings.NETWORK).label();
        String addresses = rpc.addresses().stream().map(RpcPool.Address::origin).collect(Collectors.joining(" then "));
        String version = Resources.version();
        LOG.info("Soroban Relay {} on {}, RPC {}, database {}", version, network, addresses, database.name());
        Provenance provenance = new Provenance(config);
        LOG.info("config {}", provenance.summary());
        provenance.warnings().forEach(warning -> LOG.warn("config {}", warning));
        catalog.notes().forEach(LOG::info);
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
        Duration limit = config.get(SHUTDOWN_TIMEOUT);
        wired.leadership().retire(limit);
        wired.history().close();
        if (web != null) {
            web.drain(limit);
        }
        wired.statusFile().write();
        ops.audit().record(AuditKind.SHUTDOWN, null, "");
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private static void stop(ExecutorService workers) {
        workers.shutdownNow();
        try {
            if (!workers.awaitTermination(1, TimeUnit.SECONDS)) {
                LOG.warn("stopping with work in hand; it is done again at the next start");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
