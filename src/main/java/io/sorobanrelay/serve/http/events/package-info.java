/** What is stored, over HTTP: events, the live feed, tables, contracts and alerts. */
@NullMarked
package io.sorobanrelay.serve.http.events;

import org.jspecify.annotations.NullMarked;
