/** The bot's {@code scan} and {@code replay}, with its report formats. They work on any watch. */
@NullMarked
package io.sorobanrelay.plugin.mimir.report;

import org.jspecify.annotations.NullMarked;
