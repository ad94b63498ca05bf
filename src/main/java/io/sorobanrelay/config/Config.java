package io.sorobanrelay.config;

import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.WebhookSettings;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.net.ProxySettings;
import io.sorobanrelay.ops.OpsSettings;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.store.StorageSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of every setting: the environment over {@code .env} over the profile over the default. Blank is unset. */
public final class Config {
    public static final List<SettingGroup> GROUPS = List.of(
            RpcSettings.GROUP,
            TelegramSettings.GROUP,
            WebhookSettings.GROUP,
            ProxySettings.GROUP,
            StorageSettings.GROUP,
            HttpSettings.GROUP,
            OpsSettings.GROUP);
    public static final List<Setting<?>> SETTINGS =
            GROUPS.stream().flatMap(group -> group.settings().stream()).toList();

    private final Map<String, String> environment;
    private final DotEnv file;
    private final Map<Setting<?>, Object> values = new HashMap<>();
    private final Map<Setting<?>, Source> sources = new HashMap<>();
    private final Map<Setting<?>, String> problems = new HashMap<>();

    public Config(Map<String, String> environment, DotEnv file) {
        this.environment = Map.copyOf(environment);
        this.file = file;
        resolve(OpsSettings.PROFILE);
        SETTINGS.forEach(this::resolve);
        RpcSettings.headersOfEachRpc(this).stream().skip(1).forEach(this::resolve);
    }

    /** From this process's environment and the {@code .env} in the working directory. */
    public static Config load() {
        return new Config(System.getenv(), DotEnv.read(Path.of(".env")));
    }

    /** As if the setting had been given in the environment. */
    public Config with(Setting<?> setting, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        setting.names().forEach(changed::remove);
        changed.put(setting.name(), value);
        return new Config(changed, file);
    }

    public boolean isMock() {
        return values.containsKey(OpsSettings.PROFILE);
    }

    /** For a setting that has a default, or that a check has shown to be present. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new IllegalStateException(setting.name() + " is unset"));
    }

    @SuppressWarnings("unchecked") // resolve() stores only a setting's own type under it.
    public <T> Optional<T> find(Setting<T> setting) {
        return Optional.ofNullable((T) values.get(setting));
    }

    public <T> List<T> list(Setting<List<T>> setting) {
        return find(setting).orElse(List.of());
    }

    /** Whether any layer but the default names it, validly or not. */
    public boolean isSet(Setting<?> setting) {
        return source(setting).compareTo(Source.BUILT_IN_DEFAULT) < 0;
    }

    /** Whether the highest layer that names it leaves it empty. */
    public boolean isBlank(String name) {
        return environment
                .getOrDefault(name, file.values().getOrDefault(name, "unset"))
                .isBlank();
    }

    /** Any variable of the environment or .env, for a definition's {@code ${NAME}}. */
    public Optional<String> variable(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return Stream.of(
                        environment.get(name),
                        environment.get(upper),
                        file.values().get(upper))
                .filter(value -> value != null && !value.isBlank())
                .map(String::strip)
                .findFirst();
    }

    public boolean isInvalid(Setting<?> setting) {
        return problems.containsKey(setting);
    }

    public Source source(Setting<?> setting) {
        return sources.getOrDefault(setting, Source.UNSET);
    }

    /** Throws every problem at once: the file's, the given settings' and the caller's own. */
    public Config check(List<? extends Setting<?>> settings, List<String> others) {
        List<String> all = new ArrayList<>(file.problems());
        Stream.concat(
                        settings.stream(),
                        settings.contains(RpcSettings.RPC_HEADERS)
                                ? RpcSettings.headersOfEachRpc(this).stream()
                                : Stream.empty())
                .distinct()
                .map(problems::get)
                .filter(Objects::nonNull)
                .forEach(all::add);
        all.addAll(others);
        if (!all.isEmpty()) {
            throw OperatorError.listing("the configuration has " + Text.count(all.size(), "problem"), all);
        }
        return this;
    }

    public Config check() {
        return check(SETTINGS, List.of());
    }

    Map<String, String> environment() {
        return environment;
    }

    DotEnv file() {
        return file;
    }

    private <T> void resolve(Setting<T> setting) {
        Map<Source, Map<String, String>> layers = new EnumMap<>(Source.class);
        layers.put(Source.PROCESS_ENV, environment);
        layers.put(Source.ENV_FILE, file.values());
        if (isMock() && setting.mockText() != null) {
            layers.put(Source.PROFILE_DEFAULT, Map.of(setting.name(), setting.mockText()));
        }
        if (setting.defaultText() != null) {
            layers.put(Source.BUILT_IN_DEFAULT, Map.of(setting.name(), setting.defaultText()));
        }
        for (var layer : layers.entrySet()) {
            try {
                T value = valueIn(layer.getValue(), setting);
                if (value != null) {
                    values.put(setting, value);
                    sources.putIfAbsent(setting, layer.getKey());
                    return;
                }
            } catch (IllegalArgumentException e) {
                // A lower layer still supplies a value, so that the remaining checks can run and be listed too.
                problems.putIfAbsent(setting, String.valueOf(e.getMessage()));
                sources.putIfAbsent(setting, layer.getKey());
            }
        }
    }

    private static <T> @Nullable T valueIn(Map<String, String> layer, Setting<T> setting) {
        T value = null;
        String valueName = "";
        for (var named : setting.parsers().entrySet()) {
            String text = layer.getOrDefault(named.getKey(), "").strip();
            if (text.isEmpty()) {
                continue;
            }
            T next;
            try {
                next = named.getValue().parse(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(named.getKey() + " " + e.getMessage());
            }
            if (value == null || value.equals(next)) {
                value = next;
                valueName = named.getKey();
            } else if (setting.merge() != null) {
                value = setting.merge().apply(value, next);
            } else {
                throw new IllegalArgumentException(
                        valueName + " and " + named.getKey() + " are one setting but disagree; keep one");
            }
        }
        return value;
    }
}
