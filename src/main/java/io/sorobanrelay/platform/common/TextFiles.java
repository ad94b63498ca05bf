package io.sorobanrelay.platform.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads files that people edit, and writes files that other programs read. */
public final class TextFiles {
    private TextFiles() {}

    /** The file as UTF-8, without a byte order mark. */
    public static String read(Path file, int maxBytes) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes(file, maxBytes)))
                    .toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            throw new OperatorError("cannot read " + file + ": " + Causes.describe(e));
        }
    }

    public static byte[] bytes(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new OperatorError(file + " is larger than the limit of " + maxBytes + " bytes");
            }
            return bytes;
        } catch (IOException e) {
            throw new OperatorError("cannot read " + file + ": " + Causes.describe(e));
        }
    }

    /**
     * A folder's files by name, without hidden ones.
     *
     * @param setting the one that names the folder, which must then exist; null for a default
     */
    public static List<Path> list(Path folder, @Nullable String setting) {
        if (!Files.isDirectory(folder)) {
            if (setting != null) {
                throw new OperatorError(setting + " names " + folder + ", which is not a folder");
            }
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> !Files.isDirectory(file)
                            && !String.valueOf(file.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new OperatorError("cannot read " + folder + ": " + Causes.describe(e));
        }
    }

    public static boolean isYaml(Path file) {
        return file.toString().matches("(?is).*\\.ya?ml");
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

    public static void deleteFolder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
