/** Small helpers with no knowledge of the domain: text, JSON, bounded HTTP calls and back-off. */
@NullMarked
package io.sorobanrelay.common;

import org.jspecify.annotations.NullMarked;
