/** Asks the chain for the decimals of tokens. */
@NullMarked
package io.sorobanrelay.ingest.facts;

import org.jspecify.annotations.NullMarked;
