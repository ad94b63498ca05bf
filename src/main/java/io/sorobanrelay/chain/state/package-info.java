/** Whole ledgers and present entries, from the RPC. */
@NullMarked
package io.sorobanrelay.chain.state;

import org.jspecify.annotations.NullMarked;
