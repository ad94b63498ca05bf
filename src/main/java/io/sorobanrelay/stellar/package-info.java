/** Stellar's values: event ids, positions, addresses and XDR. */
@NullMarked
package io.sorobanrelay.stellar;

import org.jspecify.annotations.NullMarked;
