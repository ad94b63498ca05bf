/** Stellar's values: event ids, positions, addresses and XDR. */
@NullMarked
package io.sorobanrelay.chain;

import org.jspecify.annotations.NullMarked;
