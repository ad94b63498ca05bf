/** The HTTP server: admission, limits, requests and replies. */
@NullMarked
package io.sorobanrelay.serve.http;

import org.jspecify.annotations.NullMarked;
