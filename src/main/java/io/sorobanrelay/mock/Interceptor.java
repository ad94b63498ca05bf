package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;

/** Sees each call to a mock first, and may answer it in the mock's place. */
public interface Interceptor {
    Interceptor NONE = (method, parameters, exchange) -> false;

    /** True when it has dealt with the call. */
    boolean answers(String method, JsonNode parameters, HttpExchange exchange) throws IOException;
}
