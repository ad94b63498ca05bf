/** The stored events, those that failed, and the position of everything that reads them. */
@NullMarked
package io.sorobanrelay.log;

import org.jspecify.annotations.NullMarked;
