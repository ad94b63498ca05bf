/** Empties the outbox: one ordered lane for each destination, with back-off and dead letters. */
@NullMarked
package io.sorobanrelay.delivery;

import org.jspecify.annotations.NullMarked;
