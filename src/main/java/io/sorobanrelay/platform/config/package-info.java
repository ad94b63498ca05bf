/** How a setting is declared and its value found. Each package declares its own. */
@NullMarked
package io.sorobanrelay.platform.config;

import org.jspecify.annotations.NullMarked;
