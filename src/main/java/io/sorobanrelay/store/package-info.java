/** The database: connections, transactions, the schema's tables as queries, and the single-instance lock. */
@NullMarked
package io.sorobanrelay.store;

import org.jspecify.annotations.NullMarked;
