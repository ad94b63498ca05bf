/** Schemas: what a contract's events hold, and decoding by them. */
@NullMarked
package io.sorobanrelay.contract;

import org.jspecify.annotations.NullMarked;
