/** Stands in for the TricklePay backend. */
@NullMarked
package io.sorobanrelay.plugin.tricklepay;

import org.jspecify.annotations.NullMarked;
