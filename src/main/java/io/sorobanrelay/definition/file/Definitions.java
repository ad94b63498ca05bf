package io.sorobanrelay.definition.file;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.YamlNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads definition files, over the built-in ones.
 *
 * @param facts which their schemas decode events with
 * @param lists which their catalogs take the addresses of managed lists from
 */
public record Definitions(
        Config config, Senders senders, List<? extends CatalogPart> parts, KnownFacts facts, ManagedLists lists) {
    /**
     * A file as the service would read it in CONTRACTS_DIR, in place of any file of the same name there.
     *
     * @param installed whether it is there already
     * @param catalog with it and the folder's other files
     * @param clashes what it has in common with another file or a setting, and must not; or needs of one, and lacks
     */
    public record Candidate(DefinitionFile file, boolean installed, Catalog catalog, List<String> clashes) {}

    /** What the service would start on. */
    public Catalog forService() {
        return catalog(folder(), true);
    }

    /** Every contract that the settings name, whether or not the service could announce it. */
    public Catalog forTool() {
        DefinitionFolder folder = folder();
        config.check(List.of(), folder.allProblems());
        return catalog(folder, false);
    }

    DefinitionFolder folder() {
        return DefinitionFolder.read(this, path -> true, DefinitionFolder.EMPTY);
    }

    Catalog catalog(DefinitionFolder folder, boolean forService) {
        CatalogBuilder builder = new CatalogBuilder(this, folder.files().values(), folder.allProblems(), forService);
        folder.notes().forEach(builder::note);
        Catalog catalog = builder.build();
        builder.useDestinations();
        return catalog;
    }

    public Candidate candidate(Path path) {
        Path place = WatchSettings.CONTRACTS_DIR.in(config).resolve(String.valueOf(path.getFileName()));
        DefinitionFolder folder = DefinitionFolder.read(this, other -> !other.equals(place), DefinitionFolder.EMPTY);
        Inputs inputs = new Inputs();
        YamlNode own = inputs.yaml(path);
        DefinitionFile file = new FileReader(this, inputs, folder.overlays()).read(path, own);
        if (file.scope() == null
                && overridden(path, own).isEmpty()
                && !folder.usedByOthers().contains(Stamp.canonical(path))) {
            throw new OperatorError(DefinitionFolder.namesNothing(path));
        }
        // A clash is told of the later file, which this one now is.
        List<DefinitionFile> files = new ArrayList<>(folder.files().values());
        if (file.scope() != null || overridden(path, own).isPresent()) {
            files.add(file);
        }
        Catalog catalog = new CatalogBuilder(this, files, folder.allProblems(), true).build();
        List<String> clashes = catalog.problems().stream()
                .filter(problem -> problem.startsWith(path + ": "))
                .toList();
        return new Candidate(file, isSameFile(path, place), catalog, clashes);
    }

    public List<BuiltIn> builtIns() {
        return Stream.of(
                        parts.stream().flatMap(part -> part.builtIns().stream()),
                        Stream.of(BuiltIn.TOKEN),
                        BuiltIn.PROTOCOLS.stream())
                .flatMap(some -> some)
                .toList();
    }

    public Optional<BuiltIn> builtIn(String name) {
        return builtIns().stream()
                .filter(builtIn -> builtIn.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The built-in that a file of this name is laid over. */
    public Optional<BuiltIn> overlaidBy(String name) {
        return builtIn(name).filter(BuiltIn::overlaid);
    }

    /** By the file's own name or by the one inside it. */
    Optional<BuiltIn> overridden(Path path, YamlNode file) {
        return file.find("name").map(YamlNode::text).flatMap(this::overlaidBy).or(() -> overlaidBy(stem(path)));
    }

    /** The file of CONTRACTS_DIR that has this name. One that cannot be parsed is taken to have its own. */
    public Optional<Path> fileNamed(String name) {
        return WatchSettings.CONTRACTS_DIR.list(config).stream()
                .filter(TextFiles::isYaml)
                .sorted(Comparator.comparing(path -> !stem(path).equalsIgnoreCase(name)))
                .filter(path -> nameIn(path).orElse(stem(path)).equalsIgnoreCase(name))
                .findFirst();
    }

    private static Optional<String> nameIn(Path path) {
        try {
            return new Inputs().yaml(path).find("name").map(YamlNode::text);
        } catch (OperatorError e) {
            return Optional.empty();
        }
    }

    static String stem(Path path) {
        return String.valueOf(path.getFileName()).replaceFirst("(?i)\\.ya?ml$", "");
    }

    private static boolean isSameFile(Path path, Path place) {
        try {
            return Files.isSameFile(path, place);
        } catch (IOException absent) {
            return false;
        }
    }
}
