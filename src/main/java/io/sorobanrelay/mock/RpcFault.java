package io.sorobanrelay.mock;

/** The ways in which the mock RPC can be told to fail. */
public enum RpcFault {
    /** A JSON-RPC error in an HTTP 200. */
    ERROR,
    HTTP_500,
    /** A provider's 429, which is not JSON. */
    RATE_LIMIT,
    /** The range error, for any getEvents request that has a cursor. */
    STALE_CURSOR
}
