/** From the settings and the files of CONTRACTS_DIR to a catalog, at the start and after each edit. */
@NullMarked
package io.sorobanrelay.definition.file;

import org.jspecify.annotations.NullMarked;
