/** The operator's own Camel routes, as destinations. */
@NullMarked
package io.sorobanrelay.delivery.route;

import org.jspecify.annotations.NullMarked;
