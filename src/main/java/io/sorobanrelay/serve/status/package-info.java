/** What reads the other parts: health, gauges, status.json and JMX. */
@NullMarked
package io.sorobanrelay.serve.status;

import org.jspecify.annotations.NullMarked;
