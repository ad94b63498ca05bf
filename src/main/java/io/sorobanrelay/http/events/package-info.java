/** Stored events over HTTP: pages, counts and the live feed. */
@NullMarked
package io.sorobanrelay.http.events;

import org.jspecify.annotations.NullMarked;
