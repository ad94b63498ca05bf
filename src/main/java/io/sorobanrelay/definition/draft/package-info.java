/** Writes a first definition of a contract, from what the chain has of it. */
@NullMarked
package io.sorobanrelay.definition.draft;

import org.jspecify.annotations.NullMarked;
