package io.sorobanrelay.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.component.platform.http.vertx.HttpMessage;

/** The reply route's steps. */
public final class Replies {
    /** Writes the status and headers, and leaves the body. No message header ever reaches the response. */
    public void open(Exchange exchange) {
        Reply reply = exchange.getMessage().getBody(Reply.class);
        reply.headers().forEach(exchange.getMessage(HttpMessage.class).getResponse()::putHeader);
        exchange.getMessage().setHeaders(new HashMap<>(Map.of(Exchange.HTTP_RESPONSE_CODE, reply.status())));
        exchange.getMessage().setBody(reply.body());
    }

    public boolean isJson(Object body) {
        return body instanceof JsonNode;
    }

    /** A buffer goes out in one write; any other body is pumped as a stream. */
    public void close(Exchange exchange) {
        byte[] body = exchange.getMessage().getBody(byte[].class);
        exchange.getMessage().setBody(Buffer.buffer(body));
    }
}
