/** The commands that people send to the Telegram bot. */
@NullMarked
package io.sorobanrelay.serve.bot;

import org.jspecify.annotations.NullMarked;
