/** How far the rows of a table can be trusted. */
@NullMarked
package io.sorobanrelay.table.extent;

import org.jspecify.annotations.NullMarked;
