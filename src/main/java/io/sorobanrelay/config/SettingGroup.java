package io.sorobanrelay.config;

import java.util.ArrayList;
import java.util.List;

/** The settings of one topic, in the order that the reference page lists them. */
public final class SettingGroup {
    private final String title;
    private final List<Setting<?>> settings = new ArrayList<>();

    public SettingGroup(String title) {
        this.title = title;
    }

    public <T> Setting<T> declare(String name, Setting.Parser<T> parser, String description) {
        Setting<T> setting = new Setting<>(name, parser, description);
        settings.add(setting);
        return setting;
    }

    public String title() {
        return title;
    }

    public List<Setting<?>> settings() {
        return List.copyOf(settings);
    }
}
