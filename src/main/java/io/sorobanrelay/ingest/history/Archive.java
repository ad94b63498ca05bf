package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import java.util.Optional;

/** An RPC that HISTORY_URL names, since it keeps old ledgers. */
public record Archive(RpcPool pool) {
    /**
     * Empty unless that address answers as an RPC.
     *
     * @throws OperatorError if it serves another network
     */
    public static Optional<Archive> find(Config config, RpcPool rpc) {
        try {
            return config.find(LakeSettings.HISTORY_URL)
                    .filter(Urls::isHttp)
                    .map(rpc::at)
                    .map(pool -> {
                        pool.survey();
                        return new Archive(pool);
                    });
        } catch (RpcException e) {
            return Optional.empty();
        } catch (OperatorError e) {
            throw new OperatorError("HISTORY_URL names an RPC of another network");
        }
    }

    /** As {@link LakeCheck#requireSameChain}. */
    public String requireSameChain(RpcPool rpc, LedgerWindow ours) {
        long ledger =
                Math.max(ours.oldest(), Math.min(ours.latest(), pool.survey().latest()));
        if (!new RpcSource(pool).hashOf(ledger).equalsIgnoreCase(new RpcSource(rpc).hashOf(ledger))) {
            throw new OperatorError("HISTORY_URL (" + pool.inUse() + ") cannot be used: its ledger " + ledger
                    + " is not the RPC's, so it holds another chain");
        }
        return "its ledger " + ledger + " is the same as the RPC's";
    }
}
