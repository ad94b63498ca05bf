/** Which events are announced, to whom and in what words. */
@NullMarked
package io.sorobanrelay.alert;

import org.jspecify.annotations.NullMarked;
