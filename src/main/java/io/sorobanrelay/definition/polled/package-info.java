/** The tables whose rows are asked of the chain. */
@NullMarked
package io.sorobanrelay.definition.polled;

import org.jspecify.annotations.NullMarked;
