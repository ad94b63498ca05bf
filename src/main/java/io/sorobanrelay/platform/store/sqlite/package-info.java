/** What SQLite's driver lacks. */
@NullMarked
package io.sorobanrelay.platform.store.sqlite;

import org.jspecify.annotations.NullMarked;
