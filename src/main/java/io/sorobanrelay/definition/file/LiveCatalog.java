package io.sorobanrelay.definition.file;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog in force. Every replica follows the files for itself, and a bad edit leaves the last good version of its file. */
public final class LiveCatalog implements Supplier<Catalog> {
    private static final Logger LOG = LoggerFactory.getLogger(LiveCatalog.class);

    /** A file that is being written is given this many looks to come to rest, so that one which never does is still read. */
    private static final int PATIENT_LOOKS = 2;

    private static final int MAX_REFUSALS_IN_HEALTH = 5;

    private final Definitions definitions;
    /** What other threads see. It changes once in a reload, when all its edits are settled and reported. */
    private volatile Catalog published;

    private Catalog catalog;
    private DefinitionFolder folder;
    private Map<Path, DefinitionFile> inForce;
    private Map<Path, Stamp> lastSeen = Map.of();
    private int restlessLooks;

    /** The caller must refuse to start if the catalog has problems. */
    public LiveCatalog(Definitions definitions) {
        this.definitions = definitions;
        folder = definitions.folder();
        inForce = folder.files();
        catalog = definitions.catalog(folder, true);
        published = catalog;
    }

    @Override
    public Catalog get() {
        return published;
    }

    /** Takes up the changes of managed lists. It reads no file, so a list goes on changing while an edit of its file is refused. */
    public synchronized void relist(Sql database) {
        definitions.lists().refresh(database);
        if (catalog.isBehind(definitions.lists().version())) {
            catalog = new CatalogBuilder(definitions, inForce.values(), List.of(), true)
                    .build()
                    .after(catalog, false);
            published = catalog;
        }
    }

    /**
     * Says whether other definitions are in force now.
     *
     * @param objections to a catalog that has no problems of its own
     */
    public synchronized boolean reload(Function<Catalog, List<String>> objections, Ops ops) {
        if (!isDue()) {
            return false;
        }
        DefinitionFolder read = DefinitionFolder.read(definitions, path -> true, folder);
        folder = read.entries().isEmpty() && !inForce.isEmpty()
                ? folder.unlisted(
                        WatchSettings.CONTRACTS_DIR.in(definitions.config())
                                + " has no definition any more, as when a mount is lost. Those that it had stay in force until a file is back, or until a restart")
                : read;
        Map<Path, String> refused = new TreeMap<>(folder.problems(inForce.keySet()));
        Map<Path, DefinitionFile> wanted = folder.files();
        List<Path> edits = Stream.concat(wanted.keySet().stream(), inForce.keySet().stream())
                .distinct()
                .filter(path -> !refused.containsKey(path) && isEdited(wanted.get(path), inForce.get(path)))
                .collect(Collectors.toCollection(ArrayList::new));
        Catalog before = published;
        Map<Path, DefinitionFile> filesBefore = inForce;
        // All at once, since edits can depend on each other; and if that fails, each by itself for as long as any
        // passes.
        if (!edits.isEmpty() && adopt(edits, wanted, objections).isPresent()) {
            for (boolean passed = true; passed; ) {
                passed = edits.removeIf(path -> {
                    Optional<String> problem = adopt(List.of(path), wanted, objections);
                    refused.compute(
                            path,
                            (key, old) -> problem.map(why -> why.startsWith(path + ":") ? why : path + ": " + why)
                                    .orElse(null));
                    return problem.isEmpty();
                });
            }
        }
        report(refused, filesBefore, ops);
        return !catalog.isSameAs(before);
    }

    @SuppressWarnings("ReferenceEquality") // A file whose inputs are unchanged is not compiled again.
    private static boolean isEdited(@Nullable DefinitionFile now, @Nullable DefinitionFile before) {
        return now != before;
    }

    private boolean isDue() {
        Map<Path, Stamp> read = new HashMap<>();
        folder.entries().values().forEach(entry -> read.putAll(entry.inputs().stamps()));
        Map<Path, Stamp> seen = new HashMap<>();
        read.keySet().forEach(path -> seen.put(path, Stamp.of(path)));
        try {
            List<Path> files = WatchSettings.CONTRACTS_DIR.list(definitions.config()).stream()
                    .filter(TextFiles::isYaml)
                    .toList();
            if (files.isEmpty() && folder.unlisted() != null && !inForce.isEmpty()) {
                return false;
            }
            files.forEach(path -> seen.computeIfAbsent(Stamp.canonical(path), Stamp::of));
        } catch (OperatorError e) {
            return folder.unlisted() == null;
        }
        boolean changed = folder.unlisted() != null
                || !seen.keySet().equals(read.keySet())
                || !folder.entries().values().stream()
                        .allMatch(entry -> seen.entrySet()
                                .containsAll(entry.inputs().stamps().entrySet()));
        boolean due = changed && (seen.equals(lastSeen) || restlessLooks >= PATIENT_LOOKS);
        restlessLooks = changed && !due ? restlessLooks + 1 : 0;
        lastSeen = seen;
        return due;
    }

    /** Puts the edits in force, or says why not. */
    private Optional<String> adopt(
            List<Path> edits, Map<Path, DefinitionFile> wanted, Function<Catalog, List<String>> objections) {
        Map<Path, DefinitionFile> files = new TreeMap<>(inForce);
        edits.forEach(path -> files.compute(path, (key, old) -> wanted.get(path)));
        CatalogBuilder builder = new CatalogBuilder(definitions, files.values(), List.of(), true);
        Catalog built = builder.build();
        List<String> problems = built.problems().isEmpty() ? objections.apply(built) : built.problems();
        if (problems.isEmpty()) {
            builder.useDestinations();
            inForce = files;
            catalog = built.after(catalog, true);
        }
        return problems.stream().findFirst();
    }

    private void report(Map<Path, String> refused, Map<Path, DefinitionFile> before, Ops ops) {
        Stream.concat(before.keySet().stream(), inForce.keySet().stream())
                .distinct()
                .filter(path -> isEdited(inForce.get(path), before.get(path)))
                .forEach(path -> {
                    String line = path + (inForce.containsKey(path) ? " is accepted" : " is removed");
                    LOG.info("{}", line);
                    ops.audit().record(AuditKind.OPERATOR_ACTION, null, line);
                });
        List<Catalog.Refusal> refusals = new ArrayList<>();
        Stream.ofNullable(folder.unlisted()).forEach(why -> refusals.add(new Catalog.Refusal(null, why)));
        refused.forEach((path, why) -> refusals.add(new Catalog.Refusal(
                inForce.containsKey(path) ? inForce.get(path).name() : null,
                ops.redactor().redact(why))));
        List<String> errors =
                refusals.stream().map(Catalog.Refusal::error).distinct().toList();
        errors.stream()
                .filter(error ->
                        catalog.refusals().stream().noneMatch(old -> old.error().equals(error)))
                .forEach(error -> LOG.warn("an edit is refused, and the last good version stays in force: {}", error));
        catalog = catalog.refusing(refusals);
        published = catalog;
        if (errors.isEmpty()) {
            ops.faults().clear(Fault.DEFINITIONS);
        } else {
            ops.faults()
                    .raise(
                            Fault.DEFINITIONS,
                            (folder.unlisted() == null ? "an edit is refused, and would stop the next start: " : "")
                                    + errors.stream()
                                            .limit(MAX_REFUSALS_IN_HEALTH)
                                            .collect(Collectors.joining("; ")));
        }
    }
}
