/** The commands for whoever is on call. */
@NullMarked
package io.sorobanrelay.cli.oncall;

import org.jspecify.annotations.NullMarked;
