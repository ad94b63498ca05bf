/** Telegram: its markup and limits, its errors, and the camel-telegram endpoint made safe to use. */
@NullMarked
package io.sorobanrelay.delivery.telegram;

import org.jspecify.annotations.NullMarked;
