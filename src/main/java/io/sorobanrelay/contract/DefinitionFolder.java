package io.sorobanrelay.contract;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.StorageSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of CONTRACTS_DIR, with the first mistake in each. */
record DefinitionFolder(List<DefinitionFile> files, List<String> notes, List<String> problems) {

    static DefinitionFolder read(Config config) {
        DefinitionFolder folder = new DefinitionFolder(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Path dir = StorageSettings.contractsDir(config);
        Map<Path, YamlNode> parsed = new LinkedHashMap<>();
        Map<String, YamlNode> changed = new HashMap<>();
        folder.attempt(() -> {
            for (Path path :
                    TextFiles.list(dir, config.isSet(StorageSettings.CONTRACTS_DIR) ? "CONTRACTS_DIR" : null)) {
                if (!TextFiles.isYaml(path)) {
                    folder.notes.add(path + " is passed over: a definition's name ends in .yaml");
                    continue;
                }
                folder.attempt(() -> {
                    YamlNode file = DefinitionFile.parse(path);
                    DefinitionFile.overridden(path, file).ifPresent(name -> changed.put(name, file));
                    parsed.put(path, file);
                });
            }
        });
        parsed.forEach((path, file) -> folder.attempt(() ->
                folder.add(DefinitionFile.read(path, file, name -> Optional.ofNullable(changed.get(name)), config))));
        return folder;
    }

    private void add(DefinitionFile file) {
        named(file.definition().name()).ifPresent(other -> {
            throw new OperatorError(other.path() + " and " + file.path() + " are both named "
                    + file.definition().name());
        });
        files.add(file);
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
