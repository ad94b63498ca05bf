package io.sorobanrelay.definition.file;

import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.YamlNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The files that one definition was made from, each as it was just before it was read. */
final class Inputs {
    private static final int MAX_YAML_BYTES = 256 << 10;

    private final Map<Path, Stamp> stamps = new HashMap<>();

    YamlNode yaml(Path path) {
        note(path);
        return YamlNode.parse(path.toString(), TextFiles.read(path, MAX_YAML_BYTES));
    }

    Set<String> addresses(Path path) {
        note(path);
        return AddressFile.read(path);
    }

    private void note(Path path) {
        stamps.putIfAbsent(Stamp.canonical(path), Stamp.of(path));
    }

    Map<Path, Stamp> stamps() {
        return stamps;
    }

    boolean isCurrent() {
        return stamps.entrySet().stream()
                .allMatch(input -> Stamp.of(input.getKey()).equals(input.getValue()));
    }
}
