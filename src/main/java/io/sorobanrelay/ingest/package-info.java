/** Polls the RPC and commits each page: events, the messages that they cause, and the cursor. */
@NullMarked
package io.sorobanrelay.ingest;

import org.jspecify.annotations.NullMarked;
