/** SEP-54 ledger lakes: where their files are, and the events in them. */
@NullMarked
package io.sorobanrelay.chain.lake;

import org.jspecify.annotations.NullMarked;
