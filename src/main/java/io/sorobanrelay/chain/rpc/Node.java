package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.platform.common.Moment;

/** What {@link RpcPool} knows of one address. The pool's lock guards it. */
final class Node {
    final RpcAddress address;
    volatile boolean verified;
    volatile int protocol;
    int failures;
    long tip;
    /** How many ledgers behind its tip it last said that it holds. */
    long history;

    Moment tipMovedAt = Moment.LONG_AGO;
    Moment asideUntil = Moment.LONG_AGO;
    Moment quietUntil = Moment.LONG_AGO;
    String quietBecause = "";

    Node(RpcAddress address) {
        this.address = address;
    }
}
