package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;

/** Somewhere that events can be read from. Both methods throw {@link RpcException} when they fail. */
public interface EventSource {
    /** The ledgers that it holds. */
    LedgerWindow window();

    /** The next events in chain order. For a position that it has dropped, it throws {@link RpcException#belowFloor}. */
    EventPage read(EventQuery query);
}
