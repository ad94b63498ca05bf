/** Carries what an earlier release stored into the tables of this one, where SQL alone cannot. */
@NullMarked
package io.sorobanrelay.log.upgrade;

import org.jspecify.annotations.NullMarked;
