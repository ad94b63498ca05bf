/** Calls to the outside over HTTP. */
@NullMarked
package io.sorobanrelay.net;

import org.jspecify.annotations.NullMarked;
