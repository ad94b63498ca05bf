package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.StoreException;
import java.util.function.Supplier;

/** A request that gets an error in place of an answer. Its message is for the caller. */
public final class HttpError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public HttpError(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static HttpError invalid(String message) {
        return new HttpError(400, message);
    }

    /** Runs a parser whose errors name the parameter. */
    public static <T> T parsing(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    /** For a failure of the database. */
    public static HttpError unread(Throwable failure) {
        boolean slow = StoreException.ranOutOfTime(failure);
        return new HttpError(
                503, slow ? "the query took too long; narrow its filter, or try again" : "the database is unavailable");
    }

    /** In TricklePay's envelope. */
    public Reply toReply(String requestId) {
        String code = switch (status) {
            case 400 -> "VALIDATION_ERROR";
            case 404 -> "NOT_FOUND";
            case 429 -> "RATE_LIMITED";
            default -> status < 500 ? "REQUEST_ERROR" : "INTERNAL_SERVER_ERROR";
        };
        Reply reply = Reply.json(
                status,
                Json.object().put("code", code).put("error", getMessage()).put("requestId", requestId));
        return switch (status) {
            case 401 -> reply.with("WWW-Authenticate", "Bearer");
            case 503 -> reply.retryLater();
            default -> reply;
        };
    }
}
