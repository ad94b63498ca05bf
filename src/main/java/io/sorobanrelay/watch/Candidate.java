package io.sorobanrelay.watch;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.store.StorageSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A definition file as the service would read it in CONTRACTS_DIR, in place of any file of the same name there.
 *
 * @param installed whether it is there already
 * @param clashes what it has in common with another file or a setting, and must not
 */
public record Candidate(DefinitionFile file, boolean installed, List<String> clashes) {

    public static Candidate read(Path path, Config config) {
        Path place = StorageSettings.contractsDir(config).resolve(String.valueOf(path.getFileName()));
        DefinitionFolder folder = DefinitionFolder.read(config, other -> !other.equals(place));
        DefinitionFile file = folder.interpret(path, DefinitionFile.parse(path), config);
        // A clash is told of the later file, which this one now is.
        folder.add(file);
        return new Candidate(
                file,
                isSameFile(path, place),
                new CatalogBuilder(config, folder)
                        .build(true).problems().stream()
                                .filter(problem -> problem.startsWith(path + ": "))
                                .toList());
    }

    private static boolean isSameFile(Path path, Path place) {
        try {
            return Files.isSameFile(path, place);
        } catch (IOException absent) {
            return false;
        }
    }
}
