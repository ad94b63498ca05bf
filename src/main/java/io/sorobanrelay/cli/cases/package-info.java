/** `relay test`: cases that are played through the real steps, on a chain of their own. */
@NullMarked
package io.sorobanrelay.cli.cases;

import org.jspecify.annotations.NullMarked;
