/** The one walker of ledgers, whether they come from a lake or from getLedgers. */
@NullMarked
package io.sorobanrelay.chain.lake.walk;

import org.jspecify.annotations.NullMarked;
