package io.sorobanrelay.cli;

import io.sorobanrelay.app.Assembly;
import io.sorobanrelay.app.BatchRoutes;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.app.InstanceLock;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Lease;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Writer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a tool works with beside the service. The catalog and the database are opened on first use, and it never migrates. */
public final class ToolContext implements AutoCloseable {
    public final Assembly assembly;
    public final Config config;
    public final Ops ops;
    public final Definitions definitions;
    public final RpcPool rpc;

    private @Nullable Catalog catalog;
    private @Nullable Database database;

    ToolContext(Assembly assembly, Config config) {
        this.assembly = assembly;
        this.config = config;
        this.ops = Ops.of(config, ServiceClock.system());
        this.definitions = assembly.definitions(config, ops.clock());
        this.rpc = RpcSettings.rpcOfACommand(config, ops.clock());
    }

    public Catalog catalog() {
        if (catalog == null) {
            catalog = definitions.forTool();
            if (readLists(catalog)) {
                catalog = definitions.forTool();
            }
        }
        return catalog;
    }

    /** Says whether the catalog has managed lists that the database has now filled, so that it must be made again. */
    public boolean readLists(Catalog of) {
        boolean has = of.watches().stream()
                        .anyMatch(watch -> !watch.lists().declared().isEmpty())
                && !Databases.awaitsMigration(config);
        if (has) {
            definitions.lists().refresh(database());
        }
        return has;
    }

    public Projection projections() {
        return assembly.projections(config, rpc, ops);
    }

    /** It stores none of the tokens that it reads. */
    public TokenReader tokens() {
        return new TokenReader(
                definitions.facts(), null, new ContractReader(rpc), config.get(RpcSettings.NETWORK), ops);
    }

    /** The routes that the service commits events by, not yet started. */
    public CamelRuntime batchRoutes(Database opened) {
        CamelRuntime routes = new CamelRuntime();
        BatchRoutes.load(
                routes,
                definitions,
                new Writer(opened, null),
                rpc,
                projections(),
                new KnownTerms(),
                destination -> {},
                ops);
        return routes;
    }

    /** One transaction that no running service may overlap. */
    @SuppressWarnings("try") // The lock is only held.
    public <T> T whileStopped(Function<Locked, T> work) {
        try (InstanceLock lock = new InstanceLock(assembly, config, ops.clock(), false)) {
            // A fresh volume has no tables yet. Older ones are still left to `run` and `migrate`.
            if (Databases.isNew(config)) {
                Databases.migrate(config, new LogUpgrade(ops.clock())).close();
            }
            return new Writer(database(), null).get(sql -> {
                Lease.requireVacant(sql);
                return work.apply(sql);
            });
        }
    }

    public Database database() {
        if (database == null) {
            database = Databases.open(config);
            ControlTable.checkNetwork(database, config.get(RpcSettings.NETWORK));
            definitions.facts().readFrom(database);
        }
        return database;
    }

    /** Call it before anything from the RPC is written. */
    public void verifyNetwork() {
        rpc.survey();
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
        }
    }
}
