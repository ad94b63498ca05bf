package io.sorobanrelay.cli;

import io.sorobanrelay.app.InstanceLock;
import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.telegram.BotApi;
import io.sorobanrelay.net.ProxySettings;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.plugin.tricklepay.mirror.ChainStreams;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.source.RpcPool;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a tool works with beside the service: the RPC, and the database, which is opened on first use and never migrated. */
public final class ToolContext implements AutoCloseable {
    public final Ops ops;
    public final Catalog catalog;

    private final Config config;
    public final RpcPool transport;
    private @Nullable Database database;

    public ToolContext(Config config) {
        this.config = config;
        this.ops = Ops.of(config, ServiceClock.system());
        this.catalog = Catalog.forTool(config);
        this.transport = transport(config);
    }

    public static RpcPool transport(Config config) {
        return RpcSettings.rpc(config, ServiceClock.system(), method -> {});
    }

    public BotApi telegram() {
        return new BotApi(config, ProxySettings.client(config), ops.clock());
    }

    /** One transaction that no running service may overlap. */
    @SuppressWarnings("try") // The lock is only held.
    public <T> T whileStopped(Function<Sql, T> work) {
        try (InstanceLock lock = InstanceLock.acquire(config, ops.clock())) {
            // A fresh volume has no tables yet. Older ones are still left to `run` and `migrate`.
            if (Databases.isNew(config)) {
                Databases.migrate(config).close();
            }
            return database().transaction(sql -> {
                Lease.requireVacant(sql);
                return work.apply(sql);
            });
        }
    }

    public Database database() {
        if (database == null) {
            database = Databases.open(config);
            ControlTable.checkNetwork(database, config.get(RpcSettings.NETWORK));
        }
        return database;
    }

    /** Call it before anything from the RPC is written. */
    public void verifyNetwork() {
        transport.survey(config.get(RpcSettings.RPC_TIMEOUT));
    }

    public Optional<ChainStreams> streams() {
        return config.find(RpcSettings.STREAM_CONTRACT_ID)
                .map(id -> new ChainStreams(new ContractReader(transport), id, ops.redactor()));
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
        }
    }
}
