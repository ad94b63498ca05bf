package io.sorobanrelay.watch;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.store.StorageSettings;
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
        List<DefinitionFile> files, Map<String, YamlNode> overlays, List<String> notes, List<String> problems) {

    static DefinitionFolder read(Config config) {
        return read(config, path -> true);
    }

    static DefinitionFolder read(Config config, Predicate<Path> wanted) {
        DefinitionFolder folder =
                new DefinitionFolder(new ArrayList<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>());
        Path dir = StorageSettings.contractsDir(config);
        Map<Path, YamlNode> parsed = new LinkedHashMap<>();
        folder.attempt(() -> {
            for (Path path :
                    TextFiles.list(dir, config.isSet(StorageSettings.CONTRACTS_DIR) ? "CONTRACTS_DIR" : null)) {
                if (!wanted.test(path)) {
                    continue;
                }
                if (!TextFiles.isYaml(path)) {
                    folder.notes.add(path + " is passed over: a definition's name ends in .yaml");
                    continue;
                }
                folder.attempt(() -> {
                    YamlNode file = DefinitionFile.parse(path);
                    DefinitionFile.overridden(path, file).ifPresent(name -> folder.overlays.put(name, file));
                    parsed.put(path, file);
                });
            }
        });
        parsed.forEach((path, file) -> folder.attempt(() -> folder.add(folder.interpret(path, file, config))));
        return folder;
    }

    /** Over the built-ins as this folder changes them. */
    DefinitionFile interpret(Path path, YamlNode file, Config config) {
        return DefinitionFile.read(path, file, name -> Optional.ofNullable(overlays.get(name)), config);
    }

    void add(DefinitionFile file) {
        String name = file.definition().name();
        named(name)
                .ifPresentOrElse(
                        other -> problems.add(file.path() + ": it and " + other.path() + " are both named " + name),
                        () -> files.add(file));
    }

    Optional<DefinitionFile> named(String name) {
        return files.stream()
                .filter(file -> file.definition().name().equalsIgnoreCase(name))
                .findFirst();
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (OperatorError e) {
            problems.add(String.valueOf(e.getMessage()));
        }
    }
}
