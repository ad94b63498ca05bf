/** Deletes the events that are older than their users want to keep. */
@NullMarked
package io.sorobanrelay.log.retention;

import org.jspecify.annotations.NullMarked;
