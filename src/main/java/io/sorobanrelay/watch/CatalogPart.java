package io.sorobanrelay.watch;

import java.util.List;

/** Adds watches and alerts that come from settings, and not from a file. */
public interface CatalogPart {
    List<BuiltIn> builtIns();

    void addTo(CatalogBuilder catalog);
}
