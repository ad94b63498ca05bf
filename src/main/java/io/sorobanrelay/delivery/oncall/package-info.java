/** The destinations that wake a person: PagerDuty and e-mail. */
@NullMarked
package io.sorobanrelay.delivery.oncall;

import org.jspecify.annotations.NullMarked;
