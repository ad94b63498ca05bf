/** Commands that read the chain or a file, and store nothing. */
@NullMarked
package io.sorobanrelay.cli.inspect;

import org.jspecify.annotations.NullMarked;
