/** Loopback stand-ins for Stellar RPC, a ledger lake and Telegram that enforce the real ones' rules, and scenarios to run on them. */
@NullMarked
package io.sorobanrelay.mock;

import org.jspecify.annotations.NullMarked;
