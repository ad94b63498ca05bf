package io.sorobanrelay.platform.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of every setting: the environment over {@code .env} over the profile over the default. Blank is unset. */
public final class Config {
    public static final SettingGroup GENERAL = new SettingGroup("General");
    public static final Setting<Path> DATA_DIR = GENERAL.declare(
                    "DATA_DIR", Parsers::path, "Folder for the SQLite database and the state files.")
            .byDefault("./data");
    public static final Setting<String> PROFILE = GENERAL.declare(
            "MIMIR_PROFILE",
            Parsers.oneOf("mock"),
            "`mock` fills unset settings for `./relay mock-rpc`, keeps state in `$DATA_DIR/mock/` and prints sends.");

    private final Map<String, String> environment;
    private final DotEnv file;
    private final Supplier<List<SettingGroup>> groups;
    private final @Nullable StandIns standIns;
    private final Map<Setting<?>, Found> found = new ConcurrentHashMap<>();

    private final Map<Trait, Boolean> traits = new ConcurrentHashMap<>();

    private record Found(
            @Nullable Object value, Source source, @Nullable String problem) {}

    /** @param groups every setting there is; asked for only when needed, since that loads much of the service */
    public Config(Map<String, String> environment, DotEnv file, Supplier<List<SettingGroup>> groups) {
        this(environment, file, groups, null);
    }

    private Config(
            Map<String, String> environment,
            DotEnv file,
            Supplier<List<SettingGroup>> groups,
            @Nullable StandIns standIns) {
        this.standIns = standIns;
        this.environment = Map.copyOf(environment);
        this.file = file;
        this.groups = groups;
    }

    public List<Setting<?>> settings() {
        return groups.get().stream().flatMap(group -> group.settings().stream()).toList();
    }

    /** What must never be shown. */
    public List<String> secrets() {
        return settings().stream().flatMap(setting -> setting.secretsIn(this)).toList();
    }

    public boolean has(Trait trait) {
        return traits.computeIfAbsent(
                trait,
                any -> groups.get().stream()
                        .anyMatch(group -> group.traits().apply(this).contains(trait)));
    }

    /** As if the setting had been given in the environment. */
    public Config with(Setting<?> setting, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        setting.names().forEach(changed::remove);
        changed.put(setting.name(), value);
        return new Config(changed, file, groups, standIns);
    }

    /** With these settings and no others. Definitions still see every variable, and get a stand-in for one that is not set. */
    public Config keepingOnly(Collection<? extends Setting<?>> kept) {
        Set<String> names =
                kept.stream().flatMap(setting -> setting.names().stream()).collect(Collectors.toSet());
        UnaryOperator<Map<String, String>> few = all -> names.stream()
                .filter(all::containsKey)
                .collect(Collectors.toMap(name -> name, name -> all.getOrDefault(name, "")));
        return new Config(
                few.apply(environment),
                new DotEnv(file.present(), few.apply(file.values()), file.problems()),
                groups,
                new StandIns(this::variable));
    }

    /** Empty unless it comes from {@link #keepingOnly}. */
    public Optional<StandIns> standIns() {
        return Optional.ofNullable(standIns);
    }

    public boolean isMock() {
        return find(PROFILE).isPresent();
    }

    public Path dataDir() {
        return isMock() ? get(DATA_DIR).resolve("mock") : get(DATA_DIR);
    }

    /** For a setting that has a default, or that a check has shown to be present. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new IllegalStateException(setting.name() + " is unset"));
    }

    @SuppressWarnings("unchecked") // resolve() stores only a setting's own type under it.
    public <T> Optional<T> find(Setting<T> setting) {
        return Optional.ofNullable((T) found(setting).value());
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
        String inFile = file.values().get(upper);
        return Stream.of(environment.get(name), environment.get(upper), inFile)
                .filter(value -> value != null && !value.isBlank())
                .map(String::strip)
                .findFirst();
    }

    public boolean isInvalid(Setting<?> setting) {
        return found(setting).problem() != null;
    }

    public Source source(Setting<?> setting) {
        return found(setting).source();
    }

    /** Throws every problem at once: the file's, the given settings' and the caller's own. */
    public Config check(List<? extends Setting<?>> settings, List<String> others) {
        List<String> all = new ArrayList<>(file.problems());
        settings.stream()
                .flatMap(setting -> setting.numbered(this).stream())
                .map(setting -> found(setting).problem())
                .filter(Objects::nonNull)
                .forEach(all::add);
        all.addAll(others);
        if (!all.isEmpty()) {
            throw OperatorError.listing("the configuration has " + Text.count(all.size(), "problem"), all);
        }
        return this;
    }

    public Config check() {
        return check(settings(), List.of());
    }

    Map<String, String> environment() {
        return environment;
    }

    DotEnv file() {
        return file;
    }

    private Found found(Setting<?> setting) {
        // Not computeIfAbsent, since resolving one setting asks for the profile.
        if (!found.containsKey(setting)) {
            found.put(setting, resolve(setting));
        }
        return requireNonNull(found.get(setting));
    }

    private <T> Found resolve(Setting<T> setting) {
        Map<Source, Map<String, String>> layers = new EnumMap<>(Source.class);
        layers.put(Source.PROCESS_ENV, environment);
        layers.put(Source.ENV_FILE, file.values());
        if (setting.mockText() != null && isMock()) {
            layers.put(Source.PROFILE_DEFAULT, Map.of(setting.name(), setting.mockText()));
        }
        if (setting.defaultText() != null) {
            layers.put(Source.BUILT_IN_DEFAULT, Map.of(setting.name(), setting.defaultText()));
        }
        Found invalid = null;
        for (var layer : layers.entrySet()) {
            try {
                T value = valueIn(layer.getValue(), setting);
                if (value != null) {
                    return invalid == null
                            ? new Found(value, layer.getKey(), null)
                            : new Found(value, invalid.source(), invalid.problem());
                }
            } catch (IllegalArgumentException e) {
                // A lower layer still supplies a value, so that the remaining checks can run and be listed too.
                invalid = requireNonNullElse(invalid, new Found(null, layer.getKey(), e.getMessage()));
            }
        }
        return requireNonNullElse(invalid, new Found(null, Source.UNSET, null));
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
