/** Where events and contract state come from: the RPC, its failover, and paging. */
@NullMarked
package io.sorobanrelay.chain.rpc;

import org.jspecify.annotations.NullMarked;
