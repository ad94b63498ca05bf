/** The one way of every event into the database, wherever it was read. */
@NullMarked
package io.sorobanrelay.ingest.batch;

import org.jspecify.annotations.NullMarked;
