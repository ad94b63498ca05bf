/** The SQL tables that definitions ask for: their rules, their rows and their versions. */
@NullMarked
package io.sorobanrelay.table;

import org.jspecify.annotations.NullMarked;
