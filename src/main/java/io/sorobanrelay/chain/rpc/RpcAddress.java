package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.platform.common.Urls;
import java.net.URI;
import java.util.Map;

/** One RPC, and the headers that only it is sent. Both can hold keys. */
public record RpcAddress(URI url, Map<String, String> headers) {
    /** All of it that may be shown. */
    public String origin() {
        return Urls.origin(url);
    }

    @Override
    public String toString() {
        return origin();
    }
}
