package io.sorobanrelay.serve.status;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns when the network has moved to a protocol that this release does not know, which happens while the service runs. */
public final class ProtocolWatch {
    private static final Logger LOG = LoggerFactory.getLogger(ProtocolWatch.class);
    private static final Duration EVERY = Duration.ofMinutes(5);

    private final RpcPool rpc;
    private final Ops ops;
    private Moment next;
    private int known;

    public ProtocolWatch(RpcPool rpc, Ops ops) {
        this.rpc = rpc;
        this.ops = ops;
        this.next = ops.moment().plus(EVERY);
    }

    /** Empty for a protocol that this release can read. */
    public static Optional<String> warning(int protocol) {
        return protocol <= Network.PROTOCOL
                ? Optional.empty()
                : Optional.of(
                        "the network is on protocol " + protocol + ", and this release knows up to " + Network.PROTOCOL
                                + ". Ledgers and events that use anything new cannot be read until you upgrade the relay");
    }

    /** The check at start-up gives the first answer. An instance that makes no such check has no use for the RPC, and is not made to ask. */
    public void look() {
        if (known > 0 && !ops.moment().isBefore(next)) {
            next = ops.moment().plus(EVERY);
            try {
                new RpcSource(rpc).identity();
            } catch (RpcException e) {
                LOG.debug("the polls report an RPC that fails", e);
            }
        }
        if (rpc.protocol() != known) {
            known = rpc.protocol();
            warning(known).ifPresentOrElse(this::raise, () -> ops.faults().clear(Fault.PROTOCOL));
        }
    }

    private void raise(String warning) {
        LOG.warn(warning);
        ops.faults().raise(Fault.PROTOCOL, warning);
    }
}
