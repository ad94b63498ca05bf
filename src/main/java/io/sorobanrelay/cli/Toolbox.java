package io.sorobanrelay.cli;

import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.ProxySettings;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.ContractReader;
import io.sorobanrelay.stellar.RpcPool;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.InstanceLock;
import io.sorobanrelay.store.Lease;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.stream.ChainStreams;
import io.sorobanrelay.telegram.BotApi;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a tool works with beside the service: the RPC, and the database, which is opened on first use and never migrated. */
final class Toolbox implements AutoCloseable {
    final Ops ops;
    final Watchlist watchlist;

    private final Config config;
    final RpcPool transport;
    private @Nullable Database database;

    Toolbox(Config config) {
        this.config = config;
        this.ops = Ops.of(config, ServiceClock.system());
        this.watchlist = Watchlist.forTool(config);
        this.transport = transport(config);
    }

    static RpcPool transport(Config config) {
        return ChainSettings.rpc(config, ServiceClock.system(), method -> {});
    }

    BotApi telegram() {
        return new BotApi(config, ProxySettings.client(config), ops.clock());
    }

    /** One transaction that no running service may overlap. */
    @SuppressWarnings("try") // The lock is only held.
    <T> T whileStopped(Function<Sql, T> work) {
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

    Database database() {
        if (database == null) {
            database = Databases.open(config);
            ControlTable.checkNetwork(database, config.get(ChainSettings.NETWORK));
        }
        return database;
    }

    /** Call it before anything from the RPC is written. */
    void verifyNetwork() {
        transport.survey(config.get(ChainSettings.RPC_TIMEOUT));
    }

    Optional<ChainStreams> streams() {
        return config.find(ChainSettings.STREAM_CONTRACT_ID)
                .map(id -> new ChainStreams(new ContractReader(transport), id, ops.redactor()));
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
        }
    }
}
