package io.sorobanrelay.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * HTTP calls with one deadline for the whole exchange and a cap on the reply. The JDK's own request timeout ends at the
 * response headers, so it cannot stop a reply that stalls or never ends. Redirects are not followed.
 */
public final class BoundedHttp {
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** A whole reply, of any status. */
    @SuppressWarnings("ArrayRecordComponent") // A reply of megabytes is parsed in place and never compared.
    public record Reply(int status, HttpHeaders headers, byte[] body) {
        public boolean succeeded() {
            return status / 100 == 2;
        }

        /** The Retry-After header, given in seconds or as a date; zero when there is none. */
        public Duration retryAfter(Instant now) {
            String value = headers.firstValue("Retry-After").orElse("0").strip();
            try {
                return boundedWait(
                        value.matches("\\d{1,15}")
                                ? Duration.ofSeconds(Long.parseLong(value))
                                : Duration.between(
                                        now, Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(value))));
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

    /** Caps a wait that the other side asked for, so that one absurd reply cannot silence the service for good. */
    public static Duration boundedWait(Duration asked) {
        return asked.isNegative() ? Duration.ZERO : Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
    }

    /** With the URL's user and password as Basic authentication. No charset is named, since the RPC refuses "UTF-8". */
    public static HttpRequest.Builder postJson(URI url, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        return url.getUserInfo() == null
                ? request
                : request.header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }

    public Reply send(HttpRequest request, Duration deadline, int maxBytes) throws NoReply {
        return send(request, deadline, info -> new CappedBody(maxBytes));
    }

    public Reply sendIgnoringBody(HttpRequest request, Duration deadline) throws NoReply {
        return send(request, deadline, HttpResponse.BodyHandlers.replacing(new byte[0]));
    }

    private Reply send(HttpRequest request, Duration deadline, HttpResponse.BodyHandler<byte[]> body) throws NoReply {
        CompletableFuture<HttpResponse<byte[]>> call = client.sendAsync(request, body);
        try {
            HttpResponse<byte[]> response = call.get(deadline.toMillis(), TimeUnit.MILLISECONDS);
            return new Reply(response.statusCode(), response.headers(), response.body());
        } catch (TimeoutException e) {
            throw new NoReply(NoReply.Reason.TIMED_OUT, "no answer within " + deadline.toMillis() + " ms");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new NoReply(NoReply.Reason.BROKEN, "interrupted");
        } catch (ExecutionException e) {
            throw explain(e);
        } finally {
            // Closes the connection of a call that is still running.
            call.cancel(true);
        }
    }

    private static NoReply explain(ExecutionException failure) {
        if (Causes.find(failure, UnresolvedAddressException.class).isPresent()) {
            return new NoReply(NoReply.Reason.UNREACHABLE, "the host name does not resolve");
        }
        if (Causes.find(failure, ConnectException.class).isPresent()) {
            return new NoReply(NoReply.Reason.UNREACHABLE, "cannot connect");
        }
        return Causes.find(failure, NoReply.class)
                .orElseGet(
                        () -> new NoReply(NoReply.Reason.BROKEN, "the connection failed: " + Causes.describe(failure)));
    }

    private static final class CappedBody implements BodySubscriber<byte[]> {
        private final BodySubscriber<byte[]> collector = BodySubscribers.ofByteArray();
        private final int maxBytes;
        private Flow.@Nullable Subscription subscription;
        private long received;

        CappedBody(int maxBytes) {
            this.maxBytes = maxBytes;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            this.subscription = subscription;
            collector.onSubscribe(subscription);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            received += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
            if (received > maxBytes) {
                collector.onError(new NoReply(NoReply.Reason.TOO_LARGE, "the reply is over " + maxBytes + " bytes"));
                requireNonNull(subscription).cancel();
            } else {
                collector.onNext(buffers);
            }
        }

        @Override
        public void onError(Throwable failure) {
            collector.onError(failure);
        }

        @Override
        public void onComplete() {
            collector.onComplete();
        }

        @Override
        public CompletionStage<byte[]> getBody() {
            return collector.getBody();
        }
    }
}
