/** What is followed and how far it has been read, and the definition files that say so. */
@NullMarked
package io.sorobanrelay.watch;

import org.jspecify.annotations.NullMarked;
