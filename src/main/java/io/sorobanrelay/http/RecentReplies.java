package io.sorobanrelay.http;

import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/**
 * Answers a list request from memory when the same one was answered in this second and the database has committed nothing
 * since. So the answer is exactly what a query would give. Only a request that repeats pays for the check.
 */
public final class RecentReplies {
    private static final int MAX_REQUESTS = 64;
    private static final int MAX_BYTES = 64 << 10;

    private final Clock clock;
    private volatile Second current = new Second(0, new ConcurrentHashMap<>());

    private record Second(long at, Map<String, Answer> answers) {}

    /** @param body null while the request has been seen only once */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Answer(Row version, byte @Nullable [] body) {
        static final Answer NONE = new Answer(new Row(Map.of()), null);
    }

    public RecentReplies(Clock clock) {
        this.clock = clock;
    }

    public boolean repeats(Request request) {
        Map<String, Answer> answers = answers();
        return answers.containsKey(request.raw.uri())
                || (answers.size() < MAX_REQUESTS && answers.putIfAbsent(request.raw.uri(), Answer.NONE) != null);
    }

    public Query readVersion() {
        return Query.of("select last_seq, pruned_seq, prunings, mirror_version from control");
    }

    /** The reply if it still holds. Otherwise the request, whose answer will be kept. */
    public Object recall(@Body List<Map<String, Object>> control, @ExchangeProperty("request") Request request) {
        Row version = new Row(control.get(0));
        Map<String, Answer> answers = answers();
        Answer known = answers.get(request.raw.uri());
        if (known != null && known.body() != null && known.version().equals(version)) {
            return Reply.live(known.body());
        }
        request.answered = body -> {
            if (body.length <= MAX_BYTES) {
                answers.replace(request.raw.uri(), new Answer(version, body));
            }
        };
        return request;
    }

    public boolean isUnanswered(Object body) {
        return body instanceof Request;
    }

    private Map<String, Answer> answers() {
        long now = clock.instant().getEpochSecond();
        Second second = current;
        if (second.at() != now) {
            second = new Second(now, new ConcurrentHashMap<>());
            current = second;
        }
        return second.answers();
    }
}
