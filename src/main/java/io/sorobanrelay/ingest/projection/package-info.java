/** State that is derived from events. */
@NullMarked
package io.sorobanrelay.ingest.projection;

import org.jspecify.annotations.NullMarked;
