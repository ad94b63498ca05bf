/** The queue of messages: one ordered lane for each destination, with back-off and dead letters. */
@NullMarked
package io.sorobanrelay.delivery.outbox;

import org.jspecify.annotations.NullMarked;
