/** What fills a table that no rule does. */
@NullMarked
package io.sorobanrelay.table.source;

import org.jspecify.annotations.NullMarked;
