/** Probes, metrics, the API's documents and the dashboard. */
@NullMarked
package io.sorobanrelay.serve.http.ops;

import org.jspecify.annotations.NullMarked;
