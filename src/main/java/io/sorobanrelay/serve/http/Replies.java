package io.sorobanrelay.serve.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.ops.Ops;
import io.vertx.core.buffer.Buffer;
import java.sql.SQLException;
import java.util.List;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reply route's steps. */
public record Replies(UnsentReplies unsent, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(Replies.class);

    /** Writes the status and headers, and leaves the body. No message header ever reaches the response. */
    public void open(Exchange exchange) {
        Reply reply = exchange.getMessage().getBody(Reply.class);
        Request request = exchange.getProperty("request", Request.class);
        var response = request.raw.response();
        reply.headers().forEach(response.setStatusCode(reply.status())::putHeader);
        List<String> ignored = reply.status() == 200 ? request.ignored() : List.of();
        request.nameInHeader(ignored);
        exchange.getMessage().setBody(ignored.isEmpty() ? reply.body() : naming(ignored, reply.body()));
    }

    /** In a copy, since a body may be kept for other callers. A document has a form of its own, and gets only the header. */
    private static Object naming(List<String> ignored, Object body) {
        JsonNode json =
                body instanceof byte[] ? null : body instanceof JsonNode tree ? tree : Json.MAPPER.valueToTree(body);
        if (!(json instanceof ObjectNode object) || object.has("openapi")) {
            return body;
        }
        ObjectNode copy = Json.object().setAll(object);
        ignored.forEach(copy.putArray("ignoredParameters")::add);
        return copy;
    }

    public boolean isJson(Object body) {
        return !(body instanceof byte[]);
    }

    /** In one write with its length. Left to Camel, bytes are pumped as a chunked stream. */
    public void close(@Body byte[] body, @ExchangeProperty("request") Request request) {
        var response = request.raw.response().putHeader("Content-Length", Integer.toString(body.length));
        unsent.watch(request.raw.connection(), response.end(Buffer.buffer(body)), body.length);
    }

    public Reply failed(@ExchangeProperty("request") Request request, Exception thrown) {
        return Causes.find(thrown, HttpError.class)
                .orElseGet(() -> unexpected(request, thrown))
                .toReply(request.id());
    }

    private HttpError unexpected(Request request, Exception thrown) {
        if (Causes.find(thrown, SQLException.class).isPresent()) {
            ops.warnSampled(LOG, "http", "the API cannot read the database: " + ops.describe(thrown));
            return HttpError.unread(thrown);
        }
        LOG.atError().addKeyValue("reqId", request.id()).setCause(thrown).log("a request failed");
        return new HttpError(500, "internal server error");
    }
}
