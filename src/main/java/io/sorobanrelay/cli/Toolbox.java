package io.sorobanrelay.cli;

import io.sorobanrelay.common.BoundedHttp;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.ContractReader;
import io.sorobanrelay.stellar.RpcEndpoint;
import io.sorobanrelay.stellar.RpcTransport;
import io.sorobanrelay.stellar.StellarRpc;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.stream.ChainStreams;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a tool works with beside the service: the RPC, and the database, which is opened on first use and never migrated. */
final class Toolbox implements AutoCloseable {
    final Ops ops;
    final Watchlist watchlist;

    private final Config config;
    private final RpcTransport transport;
    private @Nullable Database database;

    Toolbox(Config config) {
        this.config = config;
        this.ops = Ops.of(config, Clock.systemUTC());
        this.watchlist = Watchlist.forTool(config);
        this.transport = transport(config);
    }

    static RpcTransport transport(Config config) {
        return new RpcEndpoint(
                new BoundedHttp(),
                ChainSettings.rpcUrl(config),
                config.get(ChainSettings.RPC_TIMEOUT),
                Clock.systemUTC());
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
        config.get(ChainSettings.NETWORK).verify(new StellarRpc(transport));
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
