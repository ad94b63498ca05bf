package io.sorobanrelay.definition.file;

import java.util.List;

/** Adds watches and alerts that come from settings, and not from a file. */
public interface CatalogPart {
    default List<BuiltIn> builtIns() {
        return List.of();
    }

    default void addTo(CatalogBuilder catalog) {}
}
