/** What a contract's Wasm says of its own interface, after SEP-48. Anyone can deploy any bytes, so nothing here trusts them. */
@NullMarked
package io.sorobanrelay.chain.spec;

import org.jspecify.annotations.NullMarked;
