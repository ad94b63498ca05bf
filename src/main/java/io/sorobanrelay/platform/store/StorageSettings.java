package io.sorobanrelay.platform.store;

import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.util.Optional;

/** Which database is used. */
public final class StorageSettings {
    public static final SettingGroup GROUP = new SettingGroup("Storage");

    public static final Setting<DatabaseUrl> DATABASE_URL = GROUP.declare(
                    "DATABASE_URL",
                    DatabaseUrl::parse,
                    "Use PostgreSQL: `postgresql://user:password@host:5432/db` or `jdbc:postgresql://…`. Unset means SQLite.")
            .secret(DatabaseUrl::secrets);

    private StorageSettings() {}

    public static Optional<DatabaseUrl> postgres(Config config) {
        return config.isMock() ? Optional.empty() : config.find(DATABASE_URL);
    }
}
