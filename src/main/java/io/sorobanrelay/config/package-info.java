/** Every setting, declared once, and how its value is found. */
@NullMarked
package io.sorobanrelay.config;

import org.jspecify.annotations.NullMarked;
