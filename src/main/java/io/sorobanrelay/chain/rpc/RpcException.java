package io.sorobanrelay.chain.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A failed RPC call. The message names the host at most, never the URL's path or query. */
public final class RpcException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** As getEvents words it, and as getLedgers does. */
    private static final Pattern RANGE = Pattern.compile(
            "(?:within the ledger range|between the oldest ledger): (\\d{1,10}) (?:-|and the latest ledger:) (\\d{1,10})");

    private static final Pattern PAGE_CEILING = Pattern.compile("limit must not exceed ([1-9]\\d{0,8})");

    /** What a caller can do about it. */
    public enum Kind {
        /** The endpoint is down, or refusing callers. */
        UNAVAILABLE,
        /** It wants fewer calls, of whatever kind. */
        THROTTLED,
        /** Too slow or too much for the node; a smaller page may work. */
        TOO_HEAVY,
        /** The node did its part, but the reply is more than this process takes. */
        TOO_LARGE,
        /** The node has no such method. It may be sound otherwise. */
        UNSUPPORTED,
        /** The position is below the node's floor or above its tip. The RPC words both alike. */
        OUT_OF_RANGE,
        FAILED
    }

    private final Kind kind;
    private final Duration retryAfter;

    RpcException(Kind kind, String message, Duration retryAfter) {
        super(message, null, false, false);
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    RpcException(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    /** From a JSON-RPC error object. -32600 is also the node's own database failing, so the wording decides. */
    static RpcException of(String call, JsonNode error) {
        int code = error.path("code").asInt();
        String message = error.path("message").asText(error.toString());
        Kind kind;
        if (RANGE.matcher(message).find()) {
            kind = Kind.OUT_OF_RANGE;
        } else if (code == -32601) {
            kind = Kind.UNSUPPORTED;
        } else if (code == -32001 || PAGE_CEILING.matcher(message).find()) {
            kind = Kind.TOO_HEAVY;
        } else {
            kind = code == -32098 ? Kind.UNAVAILABLE : Kind.FAILED;
        }
        return new RpcException(kind, call + " failed with error " + code + ": " + message);
    }

    /** For a reply that arrived whole. */
    public static RpcException unusable(String why) {
        return new RpcException(Kind.FAILED, why);
    }

    public static RpcException unsupported(String why) {
        return new RpcException(Kind.UNSUPPORTED, why);
    }

    /** As the RPC refuses a ledger that it is far from having. */
    public static RpcException pastTheTip(LedgerWindow window) {
        return new RpcException(
                Kind.OUT_OF_RANGE,
                "the next ledger is not within the ledger range: " + window.oldest() + " - " + window.latest());
    }

    /** @param window the ledgers that the source does hold */
    public static RpcException belowFloor(LedgerWindow window) {
        return new RpcException(
                Kind.OUT_OF_RANGE,
                "getEvents passed over a position that is not within the ledger range: " + window.oldest() + " - "
                        + window.latest());
    }

    public Kind kind() {
        return kind;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    /** The range that the refusing node holds. */
    public Optional<LedgerWindow> window() {
        return found(RANGE).map(m -> new LedgerWindow(Long.parseLong(m.group(1)), Long.parseLong(m.group(2))));
    }

    /** The node's oldest ledger, if this refuses a position for being older. */
    public Optional<Long> floorAbove(Position from) {
        Long ledger = from.knownLedger();
        return window().map(LedgerWindow::oldest).filter(floor -> ledger != null && floor > ledger);
    }

    /** The largest page that the node allows, when it said so. */
    public Optional<Integer> pageCeiling() {
        return found(PAGE_CEILING).map(m -> Integer.parseInt(m.group(1)));
    }

    private Optional<Matcher> found(Pattern pattern) {
        return Optional.of(pattern.matcher(String.valueOf(getMessage()))).filter(Matcher::find);
    }
}
