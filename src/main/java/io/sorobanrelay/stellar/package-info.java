/** Stellar as seen over its RPC: calls, cursors, XDR values and addresses. */
@NullMarked
package io.sorobanrelay.stellar;

import org.jspecify.annotations.NullMarked;
