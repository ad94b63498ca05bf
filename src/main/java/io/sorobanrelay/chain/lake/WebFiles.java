package io.sorobanrelay.chain.lake;

import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A lake over HTTP. A query in its address goes with every request. */
record WebFiles(URI root, BoundedHttp http, Duration deadline, Clock clock) implements LakeFiles {
    @Override
    public CompletableFuture<Fetched> fetch(String name, int mostHeld) {
        URI address = URI.create(root.getScheme() + "://" + root.getRawAuthority()
                + root.getRawPath().replaceFirst("/*$", "/") + name
                + (root.getRawQuery() == null ? "" : "?" + root.getRawQuery()));
        return http.getLater(address, deadline, mostHeld).handle((reply, failure) -> {
            if (failure != null) {
                throw unanswered(failure);
            }
            if (!reply.succeeded()) {
                throw refusal(reply);
            }
            byte[] body = reply.body();
            return new Fetched(name, body.length, () -> Channels.newChannel(new ByteArrayInputStream(body)));
        });
    }

    private static LakeException unanswered(Throwable failure) {
        BoundedHttp.NoReply why = BoundedHttp.explain(failure);
        return new LakeException(
                why.reason() == BoundedHttp.NoReply.Reason.TOO_LARGE
                        ? LakeException.Kind.TOO_LARGE
                        : LakeException.Kind.UNAVAILABLE,
                "cannot be fetched: " + why.getMessage());
    }

    private LakeException refusal(BoundedHttp.Reply reply) {
        int status = reply.status();
        // S3 answers 403 for a key that it lacks, unless the caller may list the bucket.
        return status == 404 || status == 403
                ? new LakeException(LakeException.Kind.ABSENT, "is not there (HTTP " + status + ")")
                : new LakeException(
                        LakeException.Kind.UNAVAILABLE,
                        "cannot be fetched: HTTP " + status
                                + (status / 100 == 3 ? ", a redirect; give the address that it leads to" : ""),
                        reply.retryAfter(clock.instant()));
    }

    @Override
    public String toString() {
        return Urls.origin(root);
    }
}
