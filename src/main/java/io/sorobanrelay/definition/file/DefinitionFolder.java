package io.sorobanrelay.definition.file;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of CONTRACTS_DIR, each compiled or with its first mistake.
 *
 * @param overlays by a built-in's name, the file that changes it
 * @param unlisted why the folder itself cannot be read, if it cannot
 */
record DefinitionFolder(
        Map<Path, Entry> entries,
        Map<String, Path> overlays,
        List<String> notes,
        @Nullable String unlisted) {
    static final DefinitionFolder EMPTY = new DefinitionFolder(Map.of(), Map.of(), List.of(), null);

    /** It has a file, a problem, or for a base neither. */
    record Entry(
            Inputs inputs,
            @Nullable DefinitionFile file,
            @Nullable String problem) {}

    /** @param before whose entries are kept where none of their files has changed */
    @SuppressWarnings("ReferenceEquality")
    static DefinitionFolder read(Definitions definitions, Predicate<Path> wanted, DefinitionFolder before) {
        List<Path> paths;
        try {
            paths = WatchSettings.CONTRACTS_DIR.list(definitions.config()).stream()
                    .filter(wanted)
                    .toList();
        } catch (OperatorError e) {
            return before.unlisted(String.valueOf(e.getMessage()));
        }
        Map<Path, Entry> entries = new LinkedHashMap<>();
        Map<Path, YamlNode> parsed = new LinkedHashMap<>();
        Map<String, Path> overlays = new HashMap<>();
        for (Path path : paths.stream().filter(TextFiles::isYaml).toList()) {
            Entry old = before.entries.get(path);
            if (old != null && old.file() != null && old.inputs().isCurrent() && !before.overlays.containsValue(path)) {
                entries.put(path, old);
                continue;
            }
            Inputs inputs = new Inputs();
            entries.put(path, attempt(inputs, () -> {
                parsed.put(path, inputs.yaml(path));
                definitions
                        .overridden(path, requireNonNull(parsed.get(path)))
                        .ifPresent(base -> overlays.put(base.name(), path));
                return null;
            }));
        }
        // One that cannot be parsed stays an overlay, so that the files on its built-in keep their last good versions
        // too.
        before.overlays.forEach((name, path) -> {
            if (entries.containsKey(path) && !parsed.containsKey(path)) {
                overlays.putIfAbsent(name, path);
            }
        });
        if (before != EMPTY && !overlays.equals(before.overlays)) {
            return read(definitions, wanted, EMPTY);
        }
        entries.replaceAll((path, entry) -> {
            YamlNode own = parsed.get(path);
            FileReader reader = new FileReader(definitions, entry.inputs(), overlays);
            return own == null || entry.problem() != null
                    ? entry
                    : attempt(entry.inputs(), () -> {
                        if (overlays.containsValue(path)
                                || definitions.overridden(path, own).isPresent()
                                || ScopeReader.namesAnything(own)) {
                            return reader.read(path, own);
                        }
                        // A base need not be whole by itself.
                        reader.layers(path, own);
                        return null;
                    });
        });
        DefinitionFolder folder = new DefinitionFolder(entries, overlays, new ArrayList<>(), null);
        Set<Path> used = folder.usedByOthers();
        paths.stream()
                .filter(path -> !TextFiles.isYaml(path) && !used.contains(Stamp.canonical(path)))
                .forEach(path -> folder.notes.add(path + " is passed over: a definition's name ends in .yaml"));
        return folder;
    }

    /** With the files as they last were. */
    DefinitionFolder unlisted(String why) {
        return new DefinitionFolder(entries, overlays, List.of(), why);
    }

    private static Entry attempt(Inputs inputs, Supplier<@Nullable DefinitionFile> step) {
        try {
            return new Entry(inputs, step.get(), null);
        } catch (OperatorError e) {
            return new Entry(inputs, null, String.valueOf(e.getMessage()));
        }
    }

    /** The bases and lists. */
    Set<Path> usedByOthers() {
        Set<Path> used = new HashSet<>();
        entries.forEach((path, entry) -> entry.inputs().stamps().keySet().stream()
                .filter(input -> !input.equals(Stamp.canonical(path)))
                .forEach(used::add));
        return used;
    }

    /**
     * By file. One that names nothing is a mistake unless another extends it, or may do so behind a mistake of its own.
     *
     * @param watching those that are known not to be mere bases
     */
    Map<Path, String> problems(Set<Path> watching) {
        Map<Path, String> problems = new LinkedHashMap<>();
        entries.forEach((path, entry) -> problems.compute(path, (key, none) -> entry.problem()));
        boolean allRead = problems.isEmpty();
        Set<Path> used = usedByOthers();
        entries.forEach((path, entry) -> {
            if (entry.file() == null && !used.contains(Stamp.canonical(path)) && (allRead || watching.contains(path))) {
                problems.putIfAbsent(path, namesNothing(path));
            }
        });
        return problems;
    }

    static String namesNothing(Path path) {
        return path + ":1: the file needs `id`, `ids`, `discover` or `wallets`, unless another file extends it";
    }

    /** All that keeps the service from starting on it. */
    List<String> allProblems() {
        return Stream.concat(Stream.ofNullable(unlisted), problems(Set.of()).values().stream())
                .distinct()
                .toList();
    }

    Map<Path, DefinitionFile> files() {
        Map<Path, DefinitionFile> files = new LinkedHashMap<>();
        entries.forEach((path, entry) -> files.compute(path, (key, none) -> entry.file()));
        return files;
    }
}
