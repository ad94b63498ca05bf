/** Puts the definitions in force in the database, at a start and after an edit. */
@NullMarked
package io.sorobanrelay.ingest.placement;

import org.jspecify.annotations.NullMarked;
