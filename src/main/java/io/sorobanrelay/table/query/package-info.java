/** Tables that a SQL query fills. */
@NullMarked
package io.sorobanrelay.table.query;

import org.jspecify.annotations.NullMarked;
