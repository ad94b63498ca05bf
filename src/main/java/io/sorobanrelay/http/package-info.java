/** The HTTP server: admission, limits, requests and replies. */
@NullMarked
package io.sorobanrelay.http;

import org.jspecify.annotations.NullMarked;
