package io.sorobanrelay.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.filter.Parameters;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a route may know of a request. It is the route's first body, and its {@code request} property. */
public final class Request implements Parameters {
    private static final int MAX_PARAMETERS = 256;

    /** By {@link System#nanoTime}. */
    public final long arrivedNanos;

    final HttpServerRequest raw;
    byte[] body = {};

    private final Map<String, List<String>> query;
    private final String pathValue;
    private final Set<String> known = new HashSet<>();

    public Request(HttpServerRequest raw, String pathValue, long arrivedNanos) {
        this.arrivedNanos = arrivedNanos;
        this.raw = raw;
        this.query = parameters(raw.uri());
        this.pathValue = pathValue.strip();
    }

    /** @throws IllegalArgumentException for a broken percent escape */
    static Map<String, List<String>> parameters(String uri) {
        return new QueryStringDecoder(uri, UTF_8, true, MAX_PARAMETERS, true).parameters();
    }

    /** Empty for any request but a write. */
    public byte[] body() {
        return body;
    }

    /** The path's one variable part. */
    public String pathValue() {
        return pathValue;
    }

    /** Counted from the first after the slash, as it was written. */
    public String segment(int index) {
        return Stream.of(raw.path().split("/", -1))
                .filter(part -> !part.isEmpty())
                .skip(index)
                .findFirst()
                .orElse("");
    }

    @Override
    public Set<String> names() {
        return query.keySet();
    }

    /** Every value given. Asking for a parameter is what makes it one that the route knows. */
    @Override
    public List<String> all(String name) {
        known.add(name);
        List<String> values = query.getOrDefault(name, List.of());
        if (values.stream().anyMatch(value -> value.indexOf('\0') >= 0)) {
            throw HttpError.invalid(name + " must not hold NUL");
        }
        return values;
    }

    /** The parameters that the route has not asked for. */
    public List<String> ignored() {
        return query.keySet().stream().filter(name -> !known.contains(name)).toList();
    }

    /** For a reply that is not a JSON object. */
    public void nameIgnoredInHeader() {
        nameInHeader(ignored());
    }

    void nameInHeader(List<String> ignored) {
        if (!ignored.isEmpty()) {
            String names =
                    ignored.stream().map(name -> URLEncoder.encode(name, UTF_8)).collect(Collectors.joining(", "));
            raw.response().putHeader("X-Ignored-Parameters", names.substring(0, Math.min(names.length(), 1000)));
        }
    }

    /** The last value given, even an empty one. */
    @Nullable
    String exactly(String name) {
        List<String> values = all(name);
        return values.isEmpty() ? null : values.get(values.size() - 1);
    }

    /** The last value given, trimmed. A blank one counts as absent. */
    @Nullable
    public String text(String name) {
        String value = exactly(name);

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
