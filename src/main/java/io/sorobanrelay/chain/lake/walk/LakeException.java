package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.platform.common.Ranges;
import java.time.Duration;

/** Why a lake, or one of its files, cannot be read. The message never holds the lake's path or query. */
public final class LakeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        ABSENT,
        /** It is there, and is not what it should be. */
        DAMAGED,
        /** It is sound, and has something of a later protocol. Fetching it again cannot help. */
        NEWER,
        /** More than was allowed for it. */
        TOO_LARGE,
        /** The server failed, or wants fewer requests. */
        UNAVAILABLE,
        /** The lake as a whole cannot be used, so its other files are not worth a try. */
        DOWN,
        /** The same, and waiting will not mend it. */
        REFUSED
    }

    private final Kind kind;
    private final Duration retryAfter;
    private final transient Ranges ledgers;

    private LakeException(Kind kind, String message, Duration retryAfter, Ranges ledgers) {
        super(message, null, false, false);
        this.kind = kind;
        this.retryAfter = retryAfter;
        this.ledgers = ledgers;
    }

    public LakeException(Kind kind, String message, Duration retryAfter) {
        this(kind, message, retryAfter, Ranges.NONE);
    }

    public LakeException(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    public static LakeException damaged(String why) {
        return new LakeException(Kind.DAMAGED, why);
    }

    public static LakeException newer(String why, Ranges ledgers) {
        return new LakeException(Kind.NEWER, why, Duration.ZERO, ledgers);
    }

    /** Those that only a newer release can read. */
    public Ranges ledgers() {
        return ledgers;
    }

    /** Whether the lake's other files are not worth a try either. */
    public boolean isOfTheWholeLake() {
        return kind == Kind.DOWN || kind == Kind.REFUSED;
    }

    public Kind kind() {
        return kind;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
