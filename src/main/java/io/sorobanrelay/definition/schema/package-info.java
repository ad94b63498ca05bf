/** Schemas: what a contract's events hold, and decoding by them. */
@NullMarked
package io.sorobanrelay.definition.schema;

import org.jspecify.annotations.NullMarked;
