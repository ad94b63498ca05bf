/** Calls to the outside over HTTP. */
@NullMarked
package io.sorobanrelay.platform.net;

import org.jspecify.annotations.NullMarked;
