/** Which ledgers each watch has yet to read, who is reading them, and how that is going. */
@NullMarked
package io.sorobanrelay.ingest.missing;

import org.jspecify.annotations.NullMarked;
