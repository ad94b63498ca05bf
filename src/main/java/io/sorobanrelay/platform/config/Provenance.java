package io.sorobanrelay.platform.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import java.util.ArrayList;
import java.util.List;

/** Where each setting's value came from, and never what it is, so that the report can be pasted anywhere. */
public record Provenance(Config config) {
    public ObjectNode toJson() {
        ObjectNode report = Json.object().put("profile", config.isMock() ? "mock" : null);
        report.putObject("envFile").put("present", config.file().present()).put("suppliedKeys", suppliedKeys());
        ArrayNode entries = report.putArray("entries");
        for (Setting<?> setting : config.settings()) {
            ObjectNode entry = entries.addObject()
                    .put("key", setting.name())
                    .put("source", source(setting).label());
            if (source(setting) == Source.DERIVED) {
                entry.put("derivedFrom", requireNonNull(setting.fallback()).name());
            }
            entry.put("secret", setting.isSecret());
        }
        ObjectNode counts = report.putObject("counts");
        for (Source source : Source.values()) {
            counts.put(source.label(), count(source));
        }
        warnings().forEach(report.putArray("warnings")::add);
        return report;
    }

    public String summary() {
        StringBuilder line = new StringBuilder("profile=" + (config.isMock() ? "mock" : "none"));
        line.append(config.file().present() ? " env-file=present(" + suppliedKeys() + " keys)" : " env-file=absent");
        for (Source source : Source.values()) {
            if (count(source) > 0) {
                line.append(' ').append(source.label()).append('=').append(count(source));
            }
        }
        long secrets = config.settings().stream().filter(Setting::isSecret).count();
        return line + " secret-keys=" + secrets + "/" + config.settings().size();
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (Setting<?> setting : config.settings()) {
            // A blank with nothing behind it is how a template says "optional".
            if (setting.names().stream().anyMatch(config::isBlank)
                    && !setting.isOffWhenBlank()
                    && source(setting) != Source.UNSET
                    && source(setting) != Source.PROCESS_ENV
                    && !(source(setting) == Source.ENV_FILE
                            && setting.names().stream().noneMatch(config.environment()::containsKey))) {
                warnings.add(setting.name() + " is set but empty; " + supplier(setting) + " supplies the value");
            }
        }
        if (config.file().present() && suppliedKeys() == 0) {
            warnings.add(".env supplies none of the known settings; check the working directory");
        }
        if (config.isMock()) {
            warnings.add("the mock profile is active: state is kept apart from the real service's");
        }
        return warnings;
    }

    private String supplier(Setting<?> setting) {
        return switch (source(setting)) {
            case ENV_FILE -> ".env";
            case PROFILE_DEFAULT -> "the profile";
            case DERIVED -> requireNonNull(setting.fallback()).name();
            default -> "the built-in default";
        };
    }

    private Source source(Setting<?> setting) {
        Setting<?> fallback = setting.fallback();
        boolean derived =
                config.source(setting) == Source.UNSET && fallback != null && config.source(fallback) != Source.UNSET;
        return derived ? Source.DERIVED : config.source(setting);
    }

    private long count(Source source) {
        return config.settings().stream()
                .filter(setting -> source(setting) == source)
                .count();
    }

    private long suppliedKeys() {
        return config.settings().stream()
                .flatMap(setting -> setting.names().stream())
                .filter(name -> !config.file().values().getOrDefault(name, "").isBlank())
                .count();
    }
}
