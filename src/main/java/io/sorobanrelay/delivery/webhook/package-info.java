/** Signed webhooks. */
@NullMarked
package io.sorobanrelay.delivery.webhook;

import org.jspecify.annotations.NullMarked;
