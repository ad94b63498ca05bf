package io.sorobanrelay.cli;

import io.sorobanrelay.app.BatchRoutes;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.app.InstanceLock;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.LiveCatalog;
import io.sorobanrelay.ingest.history.HistorySchedule;
import io.sorobanrelay.ingest.history.LakeCheck;
import io.sorobanrelay.ingest.history.PassSteps;
import io.sorobanrelay.ingest.history.Preparation;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.ingest.placement.ChainCheck;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Progress;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Meters;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "backfill",
        description =
                "Read all the history that is missing, and exit. Several can share one PostgreSQL, with or without the service.")
public final class BackfillCommand extends RelayCommand {
    /** A service takes up an edit within five seconds, and a lease that was left behind runs out in six. */
    private static final Duration SERVICE_WAIT = Duration.ofSeconds(12);

    private static final Duration DATABASE_WAIT = Duration.ofMinutes(1);
    private static final int TRIES = 3;
    private static final int ERRORS_SHOWN = 20;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock: read `relay mock-rpc`.")
    private boolean mock;

    private CompletableFuture<String> stop = new CompletableFuture<>();
    private boolean besideService;
    private @Nullable String lakeProblem;

    @Override
    public Integer call() throws InterruptedException {
        stop = Signals.stopRequested();
        // Like a replica that only serves, it sends nothing, so it needs no token.
        Config config = toolConfig(mock).with(OpsSettings.ROLE, "api");
        try (ToolContext tools = tools(config)) {
            LiveCatalog live = new LiveCatalog(tools.definitions);
            config.check(List.of(), live.get().problems());
            ChainCheck chain = new ChainCheck(config, tools.rpc, new PollHistory(tools.ops.clock()), tools.ops);
            LedgerWindow held = chain.current(any -> true, () -> {});
            requireLake(tools, held);
            ExecutorService workers = Executors.newCachedThreadPool(Host.daemons("backfill"));
            try (Database database = open(tools);
                    CamelRuntime routes = tools.batchRoutes(database)) {
                Supplier<Optional<Catalog>> relisted = () -> {
                    live.relist(database);
                    return Optional.of(live.get());
                };
                Catalog catalog = relisted.get().orElseThrow();
                HistorySchedule history = new HistorySchedule(config, relisted, database, tools.rpc, false, tools.ops);
                BooleanSupplier sharesSqlite = () -> besideService && database.dialect() == Dialect.SQLITE;
                routes.load("passes")
                        .bind("workers", workers)
                        .bind(
                                "passSteps",
                                new PassSteps(history, database, () -> !stop.isDone(), sharesSqlite, tools.ops))
                        .startForCommand();
                Preparation preparation = new Preparation(config, catalog, database, tools.projections(), tools.ops);
                Runnable catchUp =
                        () -> preparation.catchUp(batch -> routes.send(BatchRoutes.TAKE, batch), () -> !stop.isDone());
                ControlTable.checkNetwork(database, config.get(RpcSettings.NETWORK));

                retrying(() -> prepare(tools, preparation, chain, catchUp));
                HistoryNotes notes = new HistoryNotes(config, held.spanning(chain.last()));
                catalog.watches()
                        .forEach(watch -> notes.retention(watch.startLedger())
                                .ifPresent(note -> out().println(watch.source() + ": " + note)));
                Ranges wanted = Need.ledgers(history(database));
                notes.plan(wanted).forEach(out()::println);
                read(tools, history, routes, database, wanted.size());
                if (!besideService) {
                    retrying(catchUp);
                }
                return report(tools, catalog, preparation, notes);
            }
        }
    }

    /** PostgreSQL ends the session of a process that was suspended in a transaction, and the next try has a new one. */
    private static void retrying(Runnable step) {
        for (int tries = 1; ; tries++) {
            try {
                step.run();
                return;
            } catch (StoreException e) {
                if (tries == TRIES) {
                    throw e;
                }
            }
        }
    }

    /** Before anything is created or read. */
    private static void requireLake(ToolContext tools, LedgerWindow held) {
        try {
            LakeSettings.lake(tools.config, tools.config.get(RpcSettings.NETWORK), tools.ops.clock())
                    .ifPresent(lake ->
                            new LakeCheck(tools.config, lake, lake.layout(), tools.rpc, held).requireSameChain());
        } catch (LakeException e) {
            throw new OperatorError(String.valueOf(e.getMessage()));
        }
    }

    private static Database open(ToolContext tools) {
        AtomicReference<Database> opened = new AtomicReference<>();
        // Whoever holds the lock makes the tables.
        Wakeup.awaitUntil(
                () -> alone(tools, () -> {
                            opened.set(Databases.forService(tools.config, new LogUpgrade(tools.ops.clock())));
                            return true;
                        })
                        || !Databases.awaitsMigration(tools.config),
                SERVICE_WAIT,
                Duration.ofMillis(250));
        return opened.get() != null ? opened.get() : Databases.forService(tools.config, null);
    }

    /** Does the work under SQLite's instance lock, and gives false if another process has that. */
    private static boolean alone(ToolContext tools, BooleanSupplier work) {
        InstanceLock lock;
        try {
            lock = new InstanceLock(tools.assembly, tools.config, tools.ops.clock(), false);
        } catch (OperatorError held) {
            return false;
        }
        try (lock) {
            return work.getAsBoolean();
        }
    }

    private void prepare(ToolContext tools, Preparation preparation, ChainCheck chain, Runnable catchUp) {
        Runnable beforeFirst =
                () -> tools.assembly.plugins().forEach(plugin -> plugin.beforeFirstBackfill(tools.config));
        Wakeup.awaitUntil(
                () -> {
                    besideService = !alone(tools, () -> preparation.settle(chain, beforeFirst));
                    return !besideService
                            || stop.isDone()
                            || preparation.outOfForce().isEmpty();
                },
                SERVICE_WAIT,
                Duration.ofMillis(500));
        if (!besideService) {
            catchUp.run();
        }
        preparation.database().write(StretchTable.retryAll());
    }

    /** Late news is left to the service, which announces it. */
    private static List<Need> history(Database database) {
        return MissingTable.wanted(database).stream()
                .filter(need -> !need.isLate())
                .toList();
    }

    private void read(ToolContext tools, HistorySchedule history, CamelRuntime routes, Database database, long atFirst)
            throws InterruptedException {
        Ops ops = tools.ops;

        ScheduledExecutorService threads = Executors.newScheduledThreadPool(2, Host.daemons("backfill"));
        Progress bar = new Progress("ledgers", ops.clock(), Host.isTerminal() ? err() : null, err()::println);
        AtomicLong all = new AtomicLong(atFirst);
        Runnable show = () -> {
            // Other processes read some of them, and a factory adds more.
            long left = Need.ledgers(history(database)).size();
            long own = ops.meters().total(Metric.HISTORY_LEDGERS);
            long done = all.accumulateAndGet(left + own, Math::max) - left;
            if (done > 0) {
                bar.update(done, (double) done / (double) all.get());
            }
        };
        List<Future<?>> upkeep = List.of(every(threads, 1000, history::renew), every(threads, 500, show));
        try {
            while (!stop.isDone() && !history.isExhausted()) {
                try {
                    history.awaitDue().forEach(pass -> routes.send("seda:read-history", pass));

                } catch (StoreException e) {
                    if (ops.moment().since(history.answeredAt()).compareTo(DATABASE_WAIT) > 0) {
                        throw e;
                    }
                }
            }
        } finally {
            upkeep.forEach(task -> task.cancel(false));
            threads.shutdown();
            lakeProblem = history.lakeProblem();
            history.close();
            bar.clear();
        }
    }

    private static Future<?> every(ScheduledExecutorService threads, long millis, Runnable task) {
        return threads.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                    } catch (StoreException e) {
                        LoggerFactory.getLogger(BackfillCommand.class)
                                .debug("the reading will meet the same failure", e);
                    }
                },
                millis,
                millis,
                TimeUnit.MILLISECONDS);
    }

    private int report(ToolContext tools, Catalog catalog, Preparation preparation, HistoryNotes notes) {
        Database database = preparation.database();
        Meters meters = tools.ops.meters();
        out().println("Read " + Text.count(meters.total(Metric.HISTORY_LEDGERS), "ledger") + ", with "
                + Text.count(meters.total(Metric.HISTORY_EVENTS), "event") + ".");
        Map<String, StoredWatch> rows = WatchTable.all(database);
        Map<Long, String> keys = rows.values().stream().collect(Collectors.toMap(StoredWatch::id, StoredWatch::key));
        Map<String, Ranges> missing = history(database).stream()
                .collect(Collectors.toMap(
                        need -> keys.getOrDefault(need.watchId(), ""), Need::ledgers, Ranges::plus, TreeMap::new));
        catalog.watches()
                .forEach(watch -> notes.behind(Optional.ofNullable(rows.get(watch.key()))
                                .map(StoredWatch::state)
                                .orElse(null))
                        .ifPresent(note -> out().println(watch.source() + ": " + note)));
        List<Watch> strangers = preparation.outOfForce();
        if (missing.isEmpty() && strangers.isEmpty()) {
            out().println("Nothing is missing.");
            return DONE;
        }
        List<String> causes = new ArrayList<>();
        missing.forEach((id, ledgers) -> causes.add(
                catalog.watch(id).map(Watch::source).orElse(id + ", which this command has no definition of,")
                        + " lacks " + Text.count(ledgers.size(), "ledger") + ": " + ledgers));
        strangers.forEach(watch -> causes.add("the service has another definition of " + watch.source()
                + ", or none; give both the same files and settings"));
        causes.addAll(StretchTable.errors(database, 0, ERRORS_SHOWN));
        Optional.ofNullable(lakeProblem)
                .filter(any -> tools.config.isSet(LakeSettings.HISTORY_URL))
                .ifPresent(causes::add);
        notes.unreadable(Ranges.union(missing.values().stream())).ifPresent(causes::add);
        throw OperatorError.listing(
                stop.isDone() ? "stopped before the end; what was read is kept" : "some history is still missing",
                causes);
    }
}
