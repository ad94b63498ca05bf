/** The entry point, which alone names the plug-ins. */
@NullMarked
package io.sorobanrelay;

import org.jspecify.annotations.NullMarked;
