/** What alerts have to say between events: the end of a silence, and of a window. */
@NullMarked
package io.sorobanrelay.alert.upkeep;

import org.jspecify.annotations.NullMarked;
