/** What a destination is, and what each failure of a send calls for. */
@NullMarked
package io.sorobanrelay.delivery;

import org.jspecify.annotations.NullMarked;
