/** A selection as CSV or JSON Lines. */
@NullMarked
package io.sorobanrelay.serve.export;

import org.jspecify.annotations.NullMarked;
