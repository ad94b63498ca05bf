package io.sorobanrelay.common;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Reads files that people edit, and writes files that other programs read. */
public final class TextFiles {
    private TextFiles() {}

    /** The file as UTF-8, without a byte order mark. */
    public static String read(Path file, long maxBytes) {
        try {
            if (Files.size(file) > maxBytes) {
                throw new OperatorError(file + " is larger than the limit of " + maxBytes + " bytes");
            }
            String text = Files.readString(file);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw new OperatorError("cannot read " + file + ": " + Causes.describe(e));
        }
    }

    /** Writes beside the file and renames, so that a reader never sees half of it. */
    public static void replace(Path file, String text) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        createParent(file);
        Files.writeString(temporary, text);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }

    public static void createParent(Path file) throws IOException {
        Path parent = requireNonNull(file.toAbsolutePath().getParent());
        // createDirectories refuses a symbolic link to a directory before Java 20.
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
    }
}
