package io.sorobanrelay.chain.lake;

import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.CompletableFuture;

/** A lake's files, by their names below its root. Its text names the lake, with no secret. */
interface LakeFiles {
    /** It can be read more than once. */
    interface Content {
        ReadableByteChannel open() throws IOException;
    }

    /** @param held how many bytes of memory it takes */
    record Fetched(String name, int held, Content content) {}

    /** Fails with a {@link LakeException}, which does not name the file. */
    CompletableFuture<Fetched> fetch(String name, int mostHeld);
}
