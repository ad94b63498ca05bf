/** Tables as readers get them: over HTTP, and as SQL views. */
@NullMarked
package io.sorobanrelay.table.view;

import org.jspecify.annotations.NullMarked;
