/** What is asked of the chain's present state: entries, getters, balances and lifetimes. */
@NullMarked
package io.sorobanrelay.ingest.state;

import org.jspecify.annotations.NullMarked;
