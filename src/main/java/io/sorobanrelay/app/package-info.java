/** Puts the parts together as one running service, and says what a plug-in can add to it. */
@NullMarked
package io.sorobanrelay.app;

import org.jspecify.annotations.NullMarked;
