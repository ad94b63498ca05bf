/** Contracts as data: definition files, decoding by them, message templates, and the list of what is followed. */
@NullMarked
package io.sorobanrelay.contract;

import org.jspecify.annotations.NullMarked;
