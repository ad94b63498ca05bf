/** Which watches are polled when, and how that is going. */
@NullMarked
package io.sorobanrelay.ingest.schedule;

import org.jspecify.annotations.NullMarked;
