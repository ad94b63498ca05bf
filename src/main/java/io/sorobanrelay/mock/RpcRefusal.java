package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.platform.common.Json;

/** A JSON-RPC error, in the real RPC's words. */
final class RpcRefusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;

    RpcRefusal(int code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    static RpcRefusal badParameters(String message) {
        return new RpcRefusal(-32602, message);
    }

    static RpcRefusal outOfRange(LedgerWindow window) {
        return new RpcRefusal(
                -32600, "startLedger must be within the ledger range: " + window.oldest() + " - " + window.latest());
    }

    ObjectNode toJson() {
        return Json.object().put("code", code).put("message", getMessage());
    }
}
