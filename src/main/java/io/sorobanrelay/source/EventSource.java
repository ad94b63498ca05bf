package io.sorobanrelay.source;

import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.EventQuery;
import io.sorobanrelay.stellar.LedgerWindow;

/** Somewhere that events can be read from. Both methods throw {@link RpcException} when they fail. */
public interface EventSource {
    /** The ledgers that it holds. */
    LedgerWindow window();

    /** The next events in chain order. For a position that it has dropped, it throws {@link RpcException#belowFloor}. */
    EventPage read(EventQuery query);
}
