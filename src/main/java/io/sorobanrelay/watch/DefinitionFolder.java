package io.sorobanrelay.watch;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The files of CONTRACTS_DIR, with the first mistake in each. */
record DefinitionFolder(
        Definitions definitions,
        List<DefinitionFile> files,
        Map<String, YamlNode> overlays,
        List<String> notes,
        List<String> problems) {
    static DefinitionFolder read(Definitions definitions, Predicate<Path> wanted) {
        DefinitionFolder folder = new DefinitionFolder(
                definitions, new ArrayList<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>());
        Map<Path, YamlNode> parsed = new LinkedHashMap<>();
        folder.attempt(() -> {
            for (Path path : WatchSettings.CONTRACTS_DIR.list(definitions.config())) {
                if (!wanted.test(path)) {
                    continue;
                }
                if (!TextFiles.isYaml(path)) {
                    folder.notes.add(path + " is passed over: a definition's name ends in .yaml");
                    continue;
                }
                folder.attempt(() -> {
                    YamlNode file = Definitions.parse(path);
                    definitions.overridden(path, file).ifPresent(base -> folder.overlays.put(base.name(), file));
                    parsed.put(path, file);
                });
            }
        });
        parsed.forEach((path, file) -> folder.attempt(() -> folder.add(definitions.read(path, file, folder.overlays))));
        return folder;
    }

    void add(DefinitionFile file) {
        String name = file.name();
        named(name)
                .ifPresentOrElse(
                        other -> problems.add(file.path() + ": it and " + other.path() + " are both named " + name),
                        () -> files.add(file));
    }

    Optional<DefinitionFile> named(String name) {
        return files.stream().filter(file -> file.name().equalsIgnoreCase(name)).findFirst();
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (OperatorError e) {
            problems.add(String.valueOf(e.getMessage()));
        }
    }
}
