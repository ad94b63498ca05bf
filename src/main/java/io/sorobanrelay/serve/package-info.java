/**  */
@NullMarked
package io.sorobanrelay.serve;

import org.jspecify.annotations.NullMarked;
