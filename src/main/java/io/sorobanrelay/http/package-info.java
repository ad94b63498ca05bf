/** The HTTP server and what its routes answer. */
@NullMarked
package io.sorobanrelay.http;

import org.jspecify.annotations.NullMarked;
