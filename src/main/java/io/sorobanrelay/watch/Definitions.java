package io.sorobanrelay.watch;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Senders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads definition files, over the built-in ones. */
public record Definitions(Config config, Senders senders, List<? extends CatalogPart> parts) {
    private static final int MAX_BYTES = 256 << 10;

    /**
     * A file as the service would read it in CONTRACTS_DIR, in place of any file of the same name there.
     *
     * @param installed whether it is there already
     * @param clashes what it has in common with another file or a setting, and must not
     */
    public record Candidate(DefinitionFile file, boolean installed, List<String> clashes) {}

    /** What the service runs. */
    public Catalog forService() {
        return new CatalogBuilder(DefinitionFolder.read(this, path -> true), true).build();
    }

    /** Every contract that the settings name, whether or not the service could announce it. */
    public Catalog forTool() {
        DefinitionFolder folder = DefinitionFolder.read(this, path -> true);
        config.check(List.of(), folder.problems());
        return new CatalogBuilder(folder, false).build();
    }

    public Candidate candidate(Path path) {
        Path place = WatchSettings.CONTRACTS_DIR.in(config).resolve(String.valueOf(path.getFileName()));
        DefinitionFolder folder = DefinitionFolder.read(this, other -> !other.equals(place));
        DefinitionFile file = read(path, parse(path), folder.overlays());
        // A clash is told of the later file, which this one now is.
        folder.add(file);
        Stream<String> problems = new CatalogBuilder(folder, true).build().problems().stream();
        return new Candidate(
                file,
                isSameFile(path, place),
                problems.filter(problem -> problem.startsWith(path + ": ")).toList());
    }

    public List<BuiltIn> builtIns() {
        return Stream.concat(parts.stream().flatMap(part -> part.builtIns().stream()), Stream.of(BuiltIn.TOKEN))
                .toList();
    }

    public Optional<BuiltIn> builtIn(String name) {
        return builtIns().stream()
                .filter(builtIn -> builtIn.name().equalsIgnoreCase(name))
                .findFirst();
    }

    static YamlNode parse(Path path) {
        return YamlNode.parse(path.toString(), TextFiles.read(path, MAX_BYTES));
    }

    /** The built-in that the file is named like, by its own name or by the one inside it. */
    Optional<BuiltIn> overridden(Path path, YamlNode file) {
        return file.find("name").map(YamlNode::text).flatMap(this::builtIn).or(() -> builtIn(stem(path)));
    }

    /** @param overlays by a built-in's name, the file that changes it */
    DefinitionFile read(Path path, YamlNode own, Map<String, YamlNode> overlays) {
        own.allowing("name", "extends", "id", "startLedger", "destinations", "limits", "types", "lookups", "events");
        Optional<BuiltIn> overridden = overridden(path, own);
        String name = overridden
                .map(BuiltIn::name)
                .or(() -> own.find("name").map(YamlNode::text))
                .orElse(stem(path));
        if (!name.matches(Parsers.NAME)) {
            throw own.find("name")
                    .orElse(own)
                    .error("a contract's name is up to 64 letters, digits, dots, - and _; give one with `name`");
        }
        YamlNode whole = overridden.map(base -> base.under(List.of(own))).orElseGet(() -> extended(own, overlays));
        Alert alert = DefinitionFile.compile(name, whole);
        Optional<YamlNode> id = overridden.isPresent() ? own.find("id") : Optional.of(own.get("id"));
        String contractId =
                id.map(node -> node.setting(config, Parsers::contractId)).orElse(null);
        Optional<Long> start =
                own.find("startLedger").map(node -> node.setting(config, Parsers.number(1, Integer.MAX_VALUE)));
        List<Destination> destinations = new ArrayList<>();
        own.find("destinations").ifPresent(all -> all.items().forEach(one -> destinations.addAll(senders.parse(one))));
        return new DefinitionFile(path, contractId, start.orElse(null), alert.to(destinations));
    }

    private YamlNode extended(YamlNode own, Map<String, YamlNode> overlays) {
        return own.find("extends")
                .flatMap(node -> builtIn(node.as(
                        Parsers.oneOf(builtIns().stream().map(BuiltIn::name).toArray(String[]::new)))))
                .map(base -> base.under(Stream.concat(Stream.ofNullable(overlays.get(base.name())), Stream.of(own))
                        .toList()))
                .orElse(own);
    }

    private static String stem(Path path) {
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
