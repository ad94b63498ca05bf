/** The command line. */
@NullMarked
package io.sorobanrelay.cli;

import org.jspecify.annotations.NullMarked;
