/** Small helpers with no knowledge of the domain: text, JSON, time, files and ranges. */
@NullMarked
package io.sorobanrelay.platform.common;

import org.jspecify.annotations.NullMarked;
