package io.sorobanrelay.platform.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Urls;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * JSON posts with one deadline for the whole exchange and a cap on the reply. Redirects are not followed. A call that
 * can be repeated is made again at once when its kept connection turns out to be closed: stellar-rpc and Node close theirs
 * after five idle seconds, which is also the time between ledgers.
 */
public final class BoundedHttp {
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);
    private static final int MAX_ERROR_BYTES = 8 << 10;

    /** No charset is named, since the RPC refuses "UTF-8". */
    private static final MediaType JSON = MediaType.get("application/json");

    private final OkHttpClient client;
    private final @Nullable Tunnel tunnel;

    /** It shares the other's connections and threads. */
    private final OkHttpClient tunnelled;

    /** @param body of a failure, only the start */
    @SuppressWarnings("ArrayRecordComponent") // A reply of megabytes is parsed in place and never compared.
    public record Reply(int status, Headers headers, byte[] body) {
        /** Empty when there is none. */
        public String header(String name) {
            return requireNonNullElse(headers.get(name), "").strip();
        }

        public boolean succeeded() {
            return status / 100 == 2;
        }

        /** The Retry-After header, given in seconds or as a date; zero when there is none. */
        public Duration retryAfter(Instant now) {
            String asked = header("Retry-After");
            if (asked.isEmpty()) {
                return Duration.ZERO;
            }
            try {
                return boundedWait(
                        asked.matches("\\d{1,15}")
                                ? Duration.ofSeconds(Long.parseLong(asked))
                                : Duration.between(
                                        now, Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(asked))));
            } catch (DateTimeException e) {
                return Duration.ZERO;
            }
        }
    }

    /** Why there is no reply. The message never holds the URL, which may carry a key. */
    public static final class NoReply extends Exception {
        private static final long serialVersionUID = 1L;

        public enum Reason {
            UNREACHABLE,
            TIMED_OUT,
            TOO_LARGE,
            BROKEN
        }

        private final Reason reason;

        NoReply(Reason reason, String message) {
            super(message, null, false, false);
            this.reason = reason;
        }

        public Reason reason() {
            return reason;
        }
    }

    public BoundedHttp(@Nullable Tunnel tunnel) {
        Dispatcher dispatcher = new Dispatcher(Executors.newCachedThreadPool(Host.daemons("http-call")));
        // The callers set the limits. One here would let a stalled destination hold up the rest.
        dispatcher.setMaxRequests(Integer.MAX_VALUE);
        dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
        this.client = new OkHttpClient.Builder()
                .dispatcher(dispatcher)
                .dns(BlockingCall.lookingUpOn(dispatcher.executorService()))
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(new ConnectionPool(256, 1, TimeUnit.MINUTES))
                // With no tunnel, the JVM's own proxy settings apply.
                .proxy(tunnel == null ? null : Proxy.NO_PROXY)
                .followRedirects(false)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .build();
        this.tunnel = tunnel;
        this.tunnelled =
                tunnel == null ? client : tunnel.applyTo(client.newBuilder()).build();
    }

    static String basic(HttpUrl url) {
        return Credentials.basic(url.username(), url.password(), UTF_8);
    }

    /** Caps a wait that the other side asked for, so that one absurd reply cannot silence the service for good. */
    public static Duration boundedWait(Duration asked) {
        return asked.isNegative() ? Duration.ZERO : Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
    }

    /** Makes the next calls connect afresh, which lets a load balancer choose another node. */
    public void dropIdleConnections() {
        client.connectionPool().evictAll();
    }

    /**
     * A body to post.
     *
     * @param repeatable whether it does no harm if it arrives twice
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Post(byte[] json, Map<String, String> headers, boolean repeatable) {
        private RequestBody body() {
            return new RequestBody() {
                @Override
                public MediaType contentType() {
                    return JSON;
                }

                @Override
                public long contentLength() {
                    return json.length;
                }

                @Override
                public void writeTo(BufferedSink sink) throws IOException {
                    sink.write(json);
                }

                @Override
                public boolean isOneShot() {
                    return !repeatable;
                }
            };
        }
    }

    /**
     * With the URL's user and password as Basic authentication.
     *
     * @param maxBytes 0 takes the status as the whole answer, and waits for no body
     */
    public Reply post(URI address, Post post, Duration deadline, int maxBytes) throws NoReply {
        Request.Builder request = new Request.Builder().post(post.body());
        post.headers().forEach(request::header);
        return call(address, request, deadline, maxBytes);
    }

    /** Takes a successful reply's body as it arrives. */
    public interface BodyReader {
        void read(InputStream body) throws IOException;
    }

    /** The same for a reply of any size, whose body the reader alone gets. */
    public Reply stream(URI address, Post post, Duration deadline, BodyReader reader) throws NoReply {
        Request.Builder request = new Request.Builder().post(post.body());
        post.headers().forEach(request::header);
        return new BlockingCall(prepare(address, request)).execute(deadline, response -> {
            if (!response.isSuccessful()) {
                return read(response, MAX_ERROR_BYTES);
            }
            try (ResponseBody body = requireNonNull(response.body())) {
                reader.read(body.byteStream());
                return new Reply(response.code(), response.headers(), new byte[0]);
            }
        });
    }

    /** A GET, or with {@code maxBytes} 0 a HEAD. */
    public Reply get(URI address, Duration deadline, int maxBytes) throws NoReply {
        return get(address, Map.of(), deadline, maxBytes);
    }

    public Reply get(URI address, Map<String, String> headers, Duration deadline, int maxBytes) throws NoReply {
        Request.Builder request = new Request.Builder().headers(Headers.of(headers));
        return call(address, maxBytes == 0 ? request.head() : request, deadline, maxBytes);
    }

    private Reply call(URI address, Request.Builder request, Duration deadline, int maxBytes) throws NoReply {
        return new BlockingCall(prepare(address, request)).execute(deadline, response -> read(response, maxBytes));
    }

    private Call prepare(URI address, Request.Builder request) {
        HttpUrl url = HttpUrl.get(address.toString());
        Headers given = request.url(url).build().headers();
        if (!Urls.userInfo(address).isEmpty() && given.get("Authorization") == null) {
            request.header("Authorization", basic(url));
        }
        return (tunnel != null && tunnel.carries(url) ? tunnelled : client)
                .newCall(request.header("User-Agent", requireNonNullElse(given.get("User-Agent"), "soroban-relay"))
                        .build());
    }

    /** A GET that the caller does not wait for. {@link #explain} says why it failed. */
    public CompletableFuture<Reply> getLater(URI address, Duration deadline, int maxBytes) {
        Call call = prepare(address, new Request.Builder());
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        call.enqueue(new Callback() {
            @Override
            public void onResponse(Call answered, Response response) {
                try {
                    reply.complete(read(response, maxBytes));
                } catch (IOException | NoReply e) {
                    reply.completeExceptionally(e);
                }
            }

            @Override
            public void onFailure(Call failed, IOException failure) {
                reply.completeExceptionally(failure);
            }
        });
        CompletableFuture<Reply> bounded = reply.orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure instanceof TimeoutException ? timedOut(deadline) : failure));
        var unused = bounded.exceptionally(failure -> {
            call.cancel();
            return null;
        });
        return bounded;
    }

    /** Closes the response, so that its connection is free before the caller goes on. */
    private static Reply read(Response response, int maxBytes) throws IOException, NoReply {
        try (ResponseBody body = requireNonNull(response.body())) {
            if (maxBytes == 0 || !response.isSuccessful()) {
                byte[] start = maxBytes == 0
                        ? new byte[0]
                        : response.peekBody(MAX_ERROR_BYTES).bytes();
                return new Reply(response.code(), response.headers(), start);
            }
            if (body.contentLength() > maxBytes || body.source().request(maxBytes + 1L)) {
                throw new NoReply(NoReply.Reason.TOO_LARGE, "the reply is over " + maxBytes + " bytes");
            }
            return new Reply(response.code(), response.headers(), body.bytes());
        }
    }

    static NoReply timedOut(Duration deadline) {
        return new NoReply(NoReply.Reason.TIMED_OUT, "no answer within " + deadline.toMillis() + " ms");
    }

    public static NoReply explain(Throwable failure) {
        if (Causes.find(failure, UnknownHostException.class).isPresent()) {
            return new NoReply(NoReply.Reason.UNREACHABLE, "the host name does not resolve");
        }
        if (Causes.find(failure, ConnectException.class).isPresent()) {
            return new NoReply(NoReply.Reason.UNREACHABLE, "cannot connect");
        }
        if (Causes.find(failure, EOFException.class).isPresent()) {
            return new NoReply(NoReply.Reason.BROKEN, "the connection was closed before a whole answer came");
        }
        return Causes.find(failure, NoReply.class)
                .orElseGet(
                        () -> new NoReply(NoReply.Reason.BROKEN, "the connection failed: " + Causes.describe(failure)));
    }
}
