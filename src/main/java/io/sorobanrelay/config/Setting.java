package io.sorobanrelay.config;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** One setting: its names, type, default, secrecy and description. Only this package declares them. */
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
    private boolean secret;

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

    /** The same setting for a later entry of some list: {@code NAME_2}, and so on. */
    public synchronized Setting<T> numbered(int number) {
        return siblings.computeIfAbsent(number, n -> new Setting<>(name + "_" + n, parser, description));
    }

    public Setting<T> secret() {
        secret = true;
        return this;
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
        return secret;
    }

    public @Nullable String defaultText() {
        return defaultText;
    }

    Map<String, Parser<T>> parsers() {
        return names;
    }

    @Nullable
    String mockText() {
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
