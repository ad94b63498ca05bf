/** Writes of many rows at once. */
@NullMarked
package io.sorobanrelay.store.bulk;

import org.jspecify.annotations.NullMarked;
