/** Finding stored events. */
@NullMarked
package io.sorobanrelay.log.search;

import org.jspecify.annotations.NullMarked;
