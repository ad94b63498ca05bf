/** Conditions on events. */
@NullMarked
package io.sorobanrelay.definition.condition;

import org.jspecify.annotations.NullMarked;
