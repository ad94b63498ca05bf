package io.sorobanrelay.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.store.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An OS lock on a file that names its holder in JSON. Plug-ins can share the file with programs that take no OS lock. */
record LockFile(Path path, FileChannel channel) {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int MAX_BYTES = 4096;

    /** @param shared whether replicas run side by side. Only then can it be empty: another holds it, or it cannot be written */
    static Optional<LockFile> acquire(Path path, List<Plugin> plugins, Clock clock, boolean shared) {
        try {
            TextFiles.createParent(path);
            while (true) {
                Object before = identity(path);
                FileChannel channel = FileChannel.open(
                        path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
                boolean held = false;
                try {
                    if (!lock(path, channel, plugins, shared)) {
                        return Optional.empty();
                    }
                    // A stopping instance deletes the file, and a lock on a deleted file excludes nobody.
                    if (before != null && before.equals(identity(path))) {
                        channel.truncate(0)
                                .write(
                                        ByteBuffer.wrap(
                                                owner(plugins, clock, shared).getBytes(UTF_8)),
                                        0);
                        held = true;
                        return Optional.of(new LockFile(path, channel));
                    }
                } finally {
                    if (!held) {
                        channel.close();
                    }
                }
            }
        } catch (IOException e) {
            if (!shared) {
                throw new OperatorError("cannot take the lock " + path + ": " + Causes.describe(e));
            }
            // PostgreSQL needs no folder that can be written.
            if (Files.isReadable(path)) {
                refuseIfRunning(path, Json.parseOrMissing(TextFiles.bytes(path, MAX_BYTES)), plugins, false);
            }
            return Optional.empty();
        }
    }

    /** False when a replica holds it. */
    private static boolean lock(Path path, FileChannel channel, List<Plugin> plugins, boolean shared)
            throws IOException {
        boolean locked;
        try {
            locked = channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            locked = false;
        }
        JsonNode owner = Json.parseOrMissing(Channels.newInputStream(channel).readNBytes(MAX_BYTES));
        // A replica that is starting at this moment has not written its name yet.
        refuseIfRunning(
                path,
                owner,
                plugins,
                !locked && !(shared && owner.path("shared").asBoolean(!owner.has("pid"))));
        return locked;
    }

    private static void refuseIfRunning(Path path, JsonNode owner, List<Plugin> plugins, boolean lockedOut) {
        long pid = owner.path("pid").asLong();
        if (lockedOut || plugins.stream().anyMatch(plugin -> plugin.isLockHeld(owner))) {
            throw new OperatorError("another instance is already running" + (pid > 0 ? " (pid " + pid + ")" : "")
                    + ": it holds the lock " + path);
        }
    }

    private static @Nullable Object identity(Path path) throws IOException {
        try {
            return requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static String owner(List<Plugin> plugins, Clock clock, boolean shared) {
        ObjectNode owner =
                Json.object().put("pid", ProcessHandle.current().pid()).put("shared", shared);
        plugins.forEach(plugin -> plugin.addToLock(owner, clock.instant()));
        return Json.pretty(owner);
    }

    void close() {
        try (channel) {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.warn("could not remove {}, which is harmless: {}", path, Causes.describe(e));
        }
    }
}
