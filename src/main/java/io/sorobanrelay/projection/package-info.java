/** State that is derived from events. */
@NullMarked
package io.sorobanrelay.projection;

import org.jspecify.annotations.NullMarked;
