package io.sorobanrelay.chain.lake;

import io.sorobanrelay.chain.lake.walk.LakeException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** A lake in a folder. Its files are read in place. */
record FolderFiles(Path root) implements LakeFiles {
    @Override
    public CompletableFuture<Fetched> fetch(String name, int mostHeld) {
        Path file = root.resolve(name);
        return Files.isRegularFile(file)
                ? CompletableFuture.completedFuture(new Fetched(name, 0, () -> FileChannel.open(file)))
                : CompletableFuture.failedFuture(new LakeException(LakeException.Kind.ABSENT, "is not there"));
    }

    @Override
    public String toString() {
        // Anything else may be a mistyped address, with a key in it.
        return Files.isDirectory(root) ? root.toString() : "no folder, and no address with https:// or s3://";
    }
}
