package io.sorobanrelay.sim;

import io.sorobanrelay.platform.common.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The definition files. Each replica has a copy of its own, so that the copies can differ. */
record Folder(List<Path> copies) {
    /** This folder, as the one replica has it. */
    Folder of(int replica) {
        return new Folder(List.of(copies.get(replica)));
    }

    /** In one step, so that an instance reads half a file only where an edit means it to. */
    void write(String file, String text) {
        try {
            for (Path copy : copies) {
                TextFiles.replace(copy.resolve(file), text);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void delete(String file) {
        try {
            for (Path copy : copies) {
                Files.delete(copy.resolve(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
