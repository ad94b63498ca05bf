package io.sorobanrelay.chain.rpc;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Carries one JSON-RPC call. */
public interface RpcTransport {
    /**
     * A larger reply is dropped. A page takes some fifteen times its size on its way into the database, and a few are in
     * hand at once, so the limit follows the heap: from the largest single event, to 16 MiB in a heap of 600 MiB.
     */
    int MAX_REPLY_BYTES =
            (int) Math.max(3 << 19, Math.min(16 << 20, (Runtime.getRuntime().maxMemory() - (80 << 20)) / 32));
    /** Reads a call's result from a parser that stands on its first token. */
    interface ResultReader<T> {
        T read(JsonParser result) throws IOException;

        /** Whether it keeps to its own limits of memory, and so can have a reply of any size as that arrives. */
        default boolean streams() {
            return false;
        }
    }

    /** @throws RpcException for every kind of failure */
    <T> T call(String method, @Nullable JsonNode params, ResultReader<T> reader);
}
