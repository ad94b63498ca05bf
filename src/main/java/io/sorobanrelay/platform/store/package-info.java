/** The database: connections, transactions, migrations, the control row and the lease. */
@NullMarked
package io.sorobanrelay.platform.store;

import org.jspecify.annotations.NullMarked;
