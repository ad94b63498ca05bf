/** What every part reports to: logs, metrics, faults and the audit trail, with redaction at the exits. */
@NullMarked
package io.sorobanrelay.platform.ops;

import org.jspecify.annotations.NullMarked;
