package io.sorobanrelay.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The figures of several runs, which it reports as they come and then as medians. */
final class Figures {
    private final Map<String, List<Double>> runs = new LinkedHashMap<>();

    void add(String name, double value) {
        runs.computeIfAbsent(name, any -> new ArrayList<>()).add(value);
        Benchmark.report("  %s: %s", name, shown(value));
    }

    void add(String name, Load load) {
        add(name + ", a second", load.perSecond());
        add(name + ", p99 in ms", load.p99Millis());
    }

    void reportMedians() {
        runs.forEach((name, values) -> Benchmark.report(
                "%s: median %s of %s",
                name,
                shown(values.stream().sorted().toList().get(values.size() / 2)),
                values.stream().map(Figures::shown).collect(Collectors.joining("; "))));
    }

    private static String shown(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f", value);
    }
}
