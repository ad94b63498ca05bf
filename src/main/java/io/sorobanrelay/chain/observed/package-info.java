/** What the relay sees for itself, in the form of events: storage changes, calls and readings. */
@NullMarked
package io.sorobanrelay.chain.observed;

import org.jspecify.annotations.NullMarked;
