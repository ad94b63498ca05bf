package io.sorobanrelay.platform.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The audit trail: one JSON line for each thing that an operator may ask about later. Recording never throws. */
public final class Audit {
    private static final Logger LOG = LoggerFactory.getLogger(Audit.class);

    /** A full file becomes the one older file, so the trail takes at most twice this. */
    public static final int MAX_FILE_BYTES = 2 << 20;

    static final int MAX_DETAIL_CHARS = 240;

    private final @Nullable Path file;
    private final Redactor redactor;
    private final Clock clock;

    /** Entries that are not in the file, because it is off or could not be written. */
    private final Deque<String> unwritten = new ArrayDeque<>();

    private boolean failing;

    Audit(@Nullable Path file, Redactor redactor, Clock clock) {
        this.file = file;
        this.redactor = redactor;
        this.clock = clock;
    }

    public synchronized void record(AuditKind kind, @Nullable String source, String detail) {
        ObjectNode entry = Json.object().put("v", 1).put("t", clock.millis()).put("kind", kind.label());
        if (source != null) {
            entry.put("source", source);
        }
        if (!detail.isEmpty()) {
            entry.put("detail", Text.clip(redactor.redactStrictly(detail), MAX_DETAIL_CHARS));
        }
        unwritten.add(entry.toString());
        if (unwritten.size() > AuditReport.MAX_ENTRIES) {
            unwritten.remove();
        }
        if (file != null) {
            flush(file);
        }
    }

    private void flush(Path to) {
        try {
            TextFiles.createParent(to);
            if (Files.isRegularFile(to) && Files.size(to) >= MAX_FILE_BYTES) {
                Files.move(to, older(to), StandardCopyOption.REPLACE_EXISTING);
            }
            String lines = String.join("\n", unwritten) + "\n";
            Files.write(to, lines.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            unwritten.clear();
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warn("cannot write AUDIT_FILE; its newest entries wait in memory: {}", Causes.describe(e));
            }
            failing = true;
        }
    }

    static Path older(Path file) {
        return file.resolveSibling(file.getFileName() + ".1");
    }

    public synchronized AuditReport report() {
        return AuditReport.read(file, unwritten);
    }
}
