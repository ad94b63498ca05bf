package io.sorobanrelay.chain.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.rpc.RpcException.Kind;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON-RPC over HTTP to one address, with a deadline and a size limit on every call. */
record RpcEndpoint(BoundedHttp http, RpcAddress address, Duration deadline, Clock clock) implements RpcTransport {
    /** Enough that the cut which counts is the redactor's, which leaves no half of a secret. */
    private static final int SHOWN_CHARS = 4000;

    @Override
    public <T> T call(String method, @Nullable JsonNode params, ResultReader<T> reader) {
        String call = method + " at " + address.origin();
        List<T> streamed = new ArrayList<>();
        BoundedHttp.Reply reply = post(
                call,
                method,
                params,
                !reader.streams()
                        ? null
                        : body -> {
                            try (JsonParser parser = Json.MAPPER.createParser(body)) {
                                streamed.add(envelope(call, parser, reader));
                            } catch (JsonProcessingException e) {
                                throw incomplete(call);
                            }
                        });
        if (!reply.succeeded()) {
            Kind kind = switch (reply.status()) {
                case 429 -> Kind.THROTTLED;
                case 401, 403, 404, 502, 503 -> Kind.UNAVAILABLE;
                case 408, 413, 504, 524 -> Kind.TOO_HEAVY;
                default -> Kind.FAILED;
            };
            String said = Text.brief(new String(reply.body(), UTF_8), SHOWN_CHARS);
            throw new RpcException(
                    kind,
                    call + " failed with HTTP " + reply.status() + (said.isEmpty() ? "" : ": " + said),
                    reply.retryAfter(clock.instant()));
        }
        if (reader.streams()) {
            return streamed.get(0);
        }
        try (JsonParser parser = Json.MAPPER.createParser(reply.body())) {
            return envelope(call, parser, reader);
        } catch (JsonProcessingException e) {
            throw incomplete(call);
        } catch (IOException e) {
            throw new RpcException(Kind.FAILED, call + " gave an unusable reply: " + e.getMessage());
        }
    }

    private static RpcException incomplete(String call) {
        return new RpcException(Kind.FAILED, call + " gave a reply that is not complete JSON-RPC");
    }

    private BoundedHttp.Reply post(
            String call, String method, @Nullable JsonNode params, BoundedHttp.@Nullable BodyReader streamer) {
        ObjectNode body = Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", method);
        if (params != null) {
            body.set("params", params);
        }
        try {
            BoundedHttp.Post post = new BoundedHttp.Post(Json.bytes(body), address.headers(), true);
            return streamer == null
                    ? http.post(address.url(), post, deadline, MAX_REPLY_BYTES)
                    : http.stream(address.url(), post, deadline, streamer);
        } catch (BoundedHttp.NoReply e) {
            Kind kind = switch (e.reason()) {
                case UNREACHABLE -> Kind.UNAVAILABLE;
                case TIMED_OUT -> Kind.TOO_HEAVY;
                case TOO_LARGE -> Kind.TOO_LARGE;
                case BROKEN -> Kind.FAILED;
            };
            throw new RpcException(kind, call + " failed: " + e.getMessage());
        }
    }

    private static <T> T envelope(String call, JsonParser parser, ResultReader<T> reader) throws IOException {
        T result = null;
        if (parser.nextToken() == JsonToken.START_OBJECT) {
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (field.equals("error") && value != JsonToken.VALUE_NULL) {
                    throw RpcException.of(call, parser.readValueAsTree());
                } else if (field.equals("result") && value == JsonToken.START_OBJECT) {
                    result = reader.read(parser);
                } else {
                    parser.skipChildren();
                }
            }
        }
        if (result == null) {
            throw new IOException("it has no result");
        }
        return result;
    }
}
