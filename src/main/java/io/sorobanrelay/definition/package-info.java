/** The definitions in force: what each follows, and who may see it. */
@NullMarked
package io.sorobanrelay.definition;

import org.jspecify.annotations.NullMarked;
