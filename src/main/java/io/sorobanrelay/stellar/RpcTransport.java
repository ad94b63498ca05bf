package io.sorobanrelay.stellar;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Carries one JSON-RPC call. */
public interface RpcTransport {
    /** Reads a call's result from a parser that stands on its first token. */
    interface ResultReader<T> {
        T read(JsonParser result) throws IOException;
    }

    /** @throws RpcException for every kind of failure */
    <T> T call(String method, @Nullable JsonNode params, ResultReader<T> reader);
}
