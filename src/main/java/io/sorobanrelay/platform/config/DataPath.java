package io.sorobanrelay.platform.config;

import io.sorobanrelay.platform.common.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A setting that names a file or a folder, which is in DATA_DIR while it is unset. */
public record DataPath(Setting<Path> setting, String name, boolean isState) {
    /** A drill ignores the setting, which comes from the real service's and names its file. */
    public static DataPath state(SettingGroup group, String key, String name, String description) {
        return new DataPath(declare(group, key, name, description), name, true);
    }

    /** Not state, so a drill reads the same folder as the service. */
    public static DataPath folder(SettingGroup group, String key, String name, String description) {
        return new DataPath(declare(group, key, name, description), name, false);
    }

    private static Setting<Path> declare(SettingGroup group, String key, String name, String description) {
        return group.declare(key, Parsers::path, description + " Defaults to `$DATA_DIR/" + name + "`.")
                .derivedFrom(Config.DATA_DIR);
    }

    public Path in(Config config) {
        Optional<Path> given = config.find(setting).filter(path -> !(isState && config.isMock()));
        Path path = given.orElse((isState ? config.dataDir() : config.get(Config.DATA_DIR)).resolve(name));
        return isState ? path : path.normalize();
    }

    /** A folder's files. Only one that the settings name must exist. */
    public List<Path> list(Config config) {
        return TextFiles.list(in(config), config.isSet(setting) ? setting.name() : null);
    }
}
