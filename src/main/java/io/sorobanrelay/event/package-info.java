/** Stored events, those that failed, and their retention. */
@NullMarked
package io.sorobanrelay.event;

import org.jspecify.annotations.NullMarked;
