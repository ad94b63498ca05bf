package io.sorobanrelay.platform.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One setting: its names, type, default, secrecy and description. */
public final class Setting<T> {
    /** Turns trimmed, non-blank text into a value. */
    public interface Parser<T> {
        /** @throws IllegalArgumentException with what was expected; never with the text, which may be a secret */
        T parse(String text);
    }

    private final Map<String, Parser<T>> names = new LinkedHashMap<>();
    private final Map<Integer, Setting<T>> siblings = new HashMap<>();
    private final Parser<T> parser;
    private final String name;
    private final String description;
    private @Nullable String defaultText;
    private @Nullable String mockText;
    private @Nullable BinaryOperator<T> merge;
    private @Nullable Setting<?> fallback;
    private @Nullable Setting<? extends List<?>> numberedLike;
    private @Nullable Function<T, List<String>> secrets;
    private boolean blankIsOff;

    Setting(String name, Parser<T> parser, String description) {
        this.name = name;
        this.parser = parser;
        this.description = description;
        names.put(name, parser);
    }

    public Setting<T> byDefault(Object value) {
        defaultText = value.toString();
        return this;
    }

    public Setting<T> inMockProfile(String value) {
        mockText = value;
        return this;
    }

    public Setting<T> alias(String other) {
        return alias(other, parser);
    }

    public Setting<T> alias(String other, Parser<T> otherParser) {
        names.put(other, otherParser);
        return this;
    }

    /** Settles two names that disagree within one layer. Without it that is an error. */
    public Setting<T> merging(BinaryOperator<T> rule) {
        merge = rule;
        return this;
    }

    /** For the provenance report: the setting that decides while this one is unset. */
    public Setting<T> derivedFrom(Setting<?> other) {
        fallback = other;
        return this;
    }

    /** Gives it a sibling for each later entry of a list: {@code NAME_2}, and so on. */
    public Setting<T> numberedLike(Setting<? extends List<?>> list) {
        numberedLike = list;
        return this;
    }

    /** Itself, and then those siblings. */
    public synchronized List<Setting<T>> numbered(Config config) {
        List<Setting<T>> all = new ArrayList<>(List.of(this));
        for (int n = 2;
                numberedLike != null
                        && n <= config.find(numberedLike).map(List::size).orElse(0);
                n++) {
            all.add(siblings.computeIfAbsent(n, number -> new Setting<>(name + "_" + number, parser, description)));
        }
        return all;
    }

    /** Marks it as secret in reports. */
    public Setting<T> secret() {
        return secret(value -> List.of());
    }

    /** The same, with the parts of its value that are redacted wherever text leaves the process. */
    public Setting<T> secret(Function<T, List<String>> parts) {
        secrets = parts;
        return this;
    }

    Stream<String> secretsIn(Config config) {
        Function<T, List<String>> parts = secrets;
        return parts == null
                ? Stream.empty()
                : numbered(config).stream().flatMap(one -> config.find(one).map(parts).orElse(List.of()).stream());
    }

    /** A blank value turns something off, where it would otherwise mean the default. */
    public Setting<T> offWhenBlank() {
        blankIsOff = true;
        return this;
    }

    boolean isOffWhenBlank() {
        return blankIsOff;
    }

    public String name() {
        return name;
    }

    public List<String> names() {
        return List.copyOf(names.keySet());
    }

    public String description() {
        return description;
    }

    public boolean isSecret() {
        return secrets != null;
    }

    public @Nullable String defaultText() {
        return defaultText;
    }

    Map<String, Parser<T>> parsers() {
        return names;
    }

    public @Nullable String mockText() {
        return mockText;
    }

    @Nullable
    BinaryOperator<T> merge() {
        return merge;
    }

    @Nullable
    Setting<?> fallback() {
        return fallback;
    }
}
