/** What commands share, and those that run or check the service. */
@NullMarked
package io.sorobanrelay.cli;

import org.jspecify.annotations.NullMarked;
