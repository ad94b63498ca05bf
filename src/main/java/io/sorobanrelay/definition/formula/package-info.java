/** What a definition adds to its events: kept fields, the tokens of amounts, and computed fields. */
@NullMarked
package io.sorobanrelay.definition.formula;

import org.jspecify.annotations.NullMarked;
