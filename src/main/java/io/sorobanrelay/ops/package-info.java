/** What an operator sees: logs, redaction, counters and health. */
@NullMarked
package io.sorobanrelay.ops;

import org.jspecify.annotations.NullMarked;
