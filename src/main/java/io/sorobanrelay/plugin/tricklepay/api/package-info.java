/** TricklePay's stream routes. */
@NullMarked
package io.sorobanrelay.plugin.tricklepay.api;

import org.jspecify.annotations.NullMarked;
