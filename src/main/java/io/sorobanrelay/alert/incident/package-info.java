/** What becomes of a firing: its record, the incident that it opens, and the silence that may hold it. */
@NullMarked
package io.sorobanrelay.alert.incident;

import org.jspecify.annotations.NullMarked;
