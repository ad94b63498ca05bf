/** The chain and the destinations that the guides run on. */
@NullMarked
package io.sorobanrelay.mock.practice;

import org.jspecify.annotations.NullMarked;
