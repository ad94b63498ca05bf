/** The commands that people send to the Telegram bot. */
@NullMarked
package io.sorobanrelay.bot;

import org.jspecify.annotations.NullMarked;
