/** Every stored event of a definition, sent on from a position. */
@NullMarked
package io.sorobanrelay.delivery.sink;

import org.jspecify.annotations.NullMarked;
