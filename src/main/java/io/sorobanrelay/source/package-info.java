/** Where events and contract state come from: the RPC, its failover, and paging. */
@NullMarked
package io.sorobanrelay.source;

import org.jspecify.annotations.NullMarked;
