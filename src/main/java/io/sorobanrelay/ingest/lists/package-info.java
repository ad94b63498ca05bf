/** The changes that programs make to managed lists. */
@NullMarked
package io.sorobanrelay.ingest.lists;

import org.jspecify.annotations.NullMarked;
