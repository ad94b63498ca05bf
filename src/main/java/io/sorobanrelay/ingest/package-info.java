/** A page's way from its source into the database, and decoding stored events again. */
@NullMarked
package io.sorobanrelay.ingest;

import org.jspecify.annotations.NullMarked;
