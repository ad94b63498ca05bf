package io.sorobanrelay.platform.common;

import java.net.UnknownHostException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what an exception has to say, under the wrappers that Camel and the JDK add. */
public final class Causes {
    private Causes() {}

    public static <T extends Throwable> Optional<T> find(Throwable thrown, Class<T> type) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }

    /** The innermost message. It may hold a secret: pass it through the redactor before it leaves the process. */
    public static String describe(Throwable thrown) {
        String description = thrown.getClass().getSimpleName();
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            // These exceptions' own messages are only a path or a host name.
            if (cause instanceof AccessDeniedException) {
                description = "permission denied: " + cause.getMessage();
            } else if (cause instanceof NoSuchFileException) {
                description = "no such file or directory: " + cause.getMessage();
            } else if (cause instanceof FileAlreadyExistsException) {
                description = "a file is in the way: " + cause.getMessage();
            } else if (cause instanceof UnknownHostException) {
                description = "unknown host: " + cause.getMessage();
            } else if (cause instanceof CharacterCodingException) {
                description = "it is not UTF-8 text; save it as UTF-8";
            } else if (cause.getMessage() != null) {
                description = cause.getMessage();
            }
        }
        return description;
    }
}
