/** The filters that a caller puts in a query string, or gives to an export. */
@NullMarked
package io.sorobanrelay.platform.filter;

import org.jspecify.annotations.NullMarked;
