/** A mock chain's calls, and what they write. */
@NullMarked
package io.sorobanrelay.mock.state;

import org.jspecify.annotations.NullMarked;
