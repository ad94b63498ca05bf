/** Writes of many rows at once. */
@NullMarked
package io.sorobanrelay.platform.store.bulk;

import org.jspecify.annotations.NullMarked;
