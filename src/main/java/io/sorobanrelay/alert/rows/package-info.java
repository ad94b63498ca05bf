/** Alerts on the rows of tables. */
@NullMarked
package io.sorobanrelay.alert.rows;

import org.jspecify.annotations.NullMarked;
