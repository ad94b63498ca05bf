/** Commands that copy or mend what is stored. */
@NullMarked
package io.sorobanrelay.cli.repair;

import org.jspecify.annotations.NullMarked;
