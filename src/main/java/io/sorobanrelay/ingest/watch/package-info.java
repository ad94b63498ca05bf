/** Each stored watch: its position, its members, and what becomes of them in an edit. */
@NullMarked
package io.sorobanrelay.ingest.watch;

import org.jspecify.annotations.NullMarked;
