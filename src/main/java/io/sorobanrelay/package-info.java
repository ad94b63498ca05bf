/** Wires the parts into one running service. Only the command line depends on this package. */
@NullMarked
package io.sorobanrelay;

import org.jspecify.annotations.NullMarked;
