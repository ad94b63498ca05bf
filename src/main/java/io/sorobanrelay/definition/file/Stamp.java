package io.sorobanrelay.definition.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** Enough of a file to tell that it has changed, through a link too. */
record Stamp(@Nullable Object key, long size, FileTime modified, boolean readable) {
    private static final Stamp ABSENT = new Stamp(null, -1, FileTime.fromMillis(0), false);

    static Stamp of(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return new Stamp(file.fileKey(), file.size(), file.lastModifiedTime(), Files.isReadable(path));
        } catch (IOException e) {
            return ABSENT;
        }
    }

    /** The same for every way of writing it, short of links. */
    static Path canonical(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
