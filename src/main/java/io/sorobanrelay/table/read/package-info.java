/** Reads the rows of a table that a caller selects. */
@NullMarked
package io.sorobanrelay.table.read;

import org.jspecify.annotations.NullMarked;
