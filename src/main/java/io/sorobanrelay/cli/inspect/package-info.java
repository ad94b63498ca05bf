/** Commands that read the chain or a file, and write nothing to the database. */
@NullMarked
package io.sorobanrelay.cli.inspect;

import org.jspecify.annotations.NullMarked;
