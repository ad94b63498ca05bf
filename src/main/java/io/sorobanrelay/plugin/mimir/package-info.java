/** Stands in for the Mimir Telegram bot. */
@NullMarked
package io.sorobanrelay.plugin.mimir;

import org.jspecify.annotations.NullMarked;
