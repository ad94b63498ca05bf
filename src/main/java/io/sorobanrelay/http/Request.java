package io.sorobanrelay.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.sorobanrelay.config.Parsers;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a route may know of a request. It is the route's first body, and its {@code request} property. */
public final class Request {
    private static final int MAX_PARAMETERS = 256;

    final HttpServerRequest raw;

    private final Map<String, List<String>> query;
    private final String pathValue;

    public Request(HttpServerRequest raw, String pathValue) {
        this.raw = raw;
        this.query = parameters(raw.uri());
        this.pathValue = pathValue.strip();
    }

    /** @throws IllegalArgumentException for a broken percent escape */
    static Map<String, List<String>> parameters(String uri) {
        return new QueryStringDecoder(uri, UTF_8, true, MAX_PARAMETERS, true).parameters();
    }

    /** The path's one variable part. */
    public String pathValue() {
        return pathValue;
    }

    /** The last value given, even an empty one. */
    @Nullable
    String exactly(String name) {
        List<String> values = query.get(name);
        return values == null ? null : values.get(values.size() - 1);
    }

    /** The last value given, trimmed. A blank one counts as absent. */
    @Nullable
    public String text(String name) {
        String value = exactly(name);
        if (value != null && value.indexOf('\0') >= 0) {
            throw HttpError.invalid(name + " must not hold NUL");
        }
        return value == null || value.isBlank() ? null : value.strip();
    }

    @Nullable
    public Long number(String name, long min, long max) {
        String text = text(name);
        try {
            return text == null ? null : Parsers.number(min, max).parse(text);
        } catch (IllegalArgumentException e) {
            throw HttpError.invalid(name + " " + e.getMessage());
        }
    }

    @Nullable
    public String oneOf(String name, String... choices) {
        String value = exactly(name);
        if (value != null && !List.of(choices).contains(value)) {
            throw HttpError.invalid("querystring/" + name + " must be equal to one of the allowed values: "
                    + String.join(", ", choices));
        }
        return value;
    }

    public String header(String name) {
        return requireNonNullElse(raw.getHeader(name), "");
    }

    public String id() {
        return RequestFilter.requestId(raw);
    }
}
