package io.sorobanrelay.platform.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * One package's settings, in the order that the reference page lists them.
 *
 * @param title the section of that page, which groups can share
 * @param traits what the settings ask of the whole service
 */
public record SettingGroup(String title, List<Setting<?>> settings, Function<Config, Set<Trait>> traits) {
    public SettingGroup(String title) {
        this(title, new ArrayList<>(), config -> Set.of());
    }

    public <T> Setting<T> declare(String name, Setting.Parser<T> parser, String description) {
        Setting<T> setting = new Setting<>(name, parser, description);
        settings.add(setting);
        return setting;
    }

    public SettingGroup implying(Function<Config, Set<Trait>> implied) {
        return new SettingGroup(title, settings, implied);
    }
}
