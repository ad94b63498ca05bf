package io.sorobanrelay.support;

import io.sorobanrelay.Main;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.common.Resources;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.watch.DefinitionFile;
import io.sorobanrelay.watch.Definitions;

/** Definitions, compiled. */
public final class Alerts {
    private Alerts() {}

    public static Alert of(String name, String yaml) {
        return DefinitionFile.compile(name, YamlNode.parse(name + ".yaml", yaml));
    }

    public static Alert builtIn(String name) {
        return of(name, Resources.text("contracts/" + name + ".yaml"));
    }

    public static Definitions definitions(Config config) {
        return Main.ASSEMBLY.definitions(config, new MovableClock());
    }
}
