package io.sorobanrelay.platform.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The newest entries of an audit trail, summed up. A line that cannot be read is counted and passed over. */
public final class AuditReport {
    static final int MAX_ENTRIES = 500;

    private final Deque<Entry> entries = new ArrayDeque<>();
    private int unreadable;
    private boolean truncated;

    private record Entry(Instant at, AuditKind kind, ObjectNode json) {}

    private AuditReport() {}

    public static AuditReport read(@Nullable Path file, Collection<String> newer) {
        AuditReport report = new AuditReport();
        if (file != null) {
            Stream.of(Audit.older(file), file).filter(Files::exists).forEach(report::addFile);
        }
        newer.forEach(report::add);
        return report;
    }

    /** Only the end is read, since the Mimir bot's file has no bound. */
    private void addFile(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            long skipped = in.skip(Math.max(0, Files.size(file) - Audit.MAX_FILE_BYTES));
            new String(in.readNBytes(Audit.MAX_FILE_BYTES), UTF_8)
                    .lines()
                    .skip(skipped > 0 ? 1 : 0)
                    .filter(line -> !line.isBlank())
                    .forEach(this::add);
        } catch (IOException e) {
            unreadable++;
        }
    }

    private void add(String line) {
        JsonNode json = Json.parseOrMissing(line.getBytes(UTF_8));
        Optional<AuditKind> kind = AuditKind.of(json.path("kind").asText());
        if (kind.isEmpty() || json.path("v").asInt() != 1 || !json.path("t").canConvertToLong()) {
            unreadable++;
            return;
        }
        entries.add(new Entry(
                Instant.ofEpochMilli(json.path("t").asLong()),
                kind.get(),
                ((ObjectNode) json).retain("v", "t", "kind", "source", "detail")));
        if (entries.size() > MAX_ENTRIES) {
            entries.remove();
            truncated = true;
        }
    }

    public ObjectNode toJson() {
        List<Entry> errors =
                entries.stream().filter(entry -> entry.kind().isError).toList();
        ObjectNode stats = Json.object().put("total", entries.size());
        ArrayNode byKind = stats.putArray("byKind");
        Stream.of(AuditKind.values())
                .filter(kind -> count(kind) > 0)
                .sorted(Comparator.comparing(this::count).reversed().thenComparing(AuditKind::label))
                .forEach(kind -> byKind.addObject().put("kind", kind.label()).put("count", count(kind)));
        stats.put("errorCount", errors.size())
                .set(
                        "lastError",
                        errors.isEmpty() ? null : errors.get(errors.size() - 1).json());
        return stats.put("sendFailures", count(AuditKind.SEND_FAILED))
                .put("skippedEvents", count(AuditKind.EVENT_SKIPPED))
                .put("cappedDrops", count(AuditKind.CAP_REACHED))
                .put("scanFailures", count(AuditKind.CYCLE_FAILED))
                .put("firstAt", time(entries.peekFirst()))
                .put("lastAt", time(entries.peekLast()))
                .put("unreadableLines", unreadable);
    }

    public String toText(int tail) {
        ObjectNode stats = toJson();
        List<String> lines = new ArrayList<>();
        lines.add(
                entries.isEmpty()
                        ? "The audit trail is empty."
                        : "Audit trail, " + stats.path("firstAt").asText() + " to "
                                + stats.path("lastAt").asText() + ": entries " + entries.size() + ", errors "
                                + stats.path("errorCount") + (truncated ? "; older entries are not shown" : ""));
        stats.path("byKind").forEach(kind -> lines.add("  " + kind.path("kind").asText() + ": " + kind.path("count")));
        if (unreadable > 0) {
            lines.add(Text.count(unreadable, "line") + " could not be read.");
        }
        // The file may be another program's.
        Redactor redactor = new Redactor(List.of());
        entries.stream().skip(Math.max(0, entries.size() - tail)).forEach(entry -> {
            String said = entry.json().path("source").asText() + " "
                    + entry.json().path("detail").asText();
            lines.add(Text.iso(entry.at()) + " " + entry.kind().label() + " "
                    + Text.clip(redactor.redactStrictly(said), Audit.MAX_DETAIL_CHARS));
        });
        return String.join("\n", lines);
    }

    private static @Nullable String time(@Nullable Entry entry) {
        return entry == null ? null : Text.iso(entry.at());
    }

    private long count(AuditKind kind) {
        return entries.stream().filter(entry -> entry.kind() == kind).count();
    }
}
