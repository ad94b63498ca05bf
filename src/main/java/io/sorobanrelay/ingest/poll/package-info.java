/** Reads pages at the watches' cursors. */
@NullMarked
package io.sorobanrelay.ingest.poll;

import org.jspecify.annotations.NullMarked;
