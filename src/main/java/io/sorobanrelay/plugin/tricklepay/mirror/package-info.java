/** The mirror of TricklePay's streams: folding events into rows, and repairing rows from the chain. */
@NullMarked
package io.sorobanrelay.plugin.tricklepay.mirror;

import org.jspecify.annotations.NullMarked;
