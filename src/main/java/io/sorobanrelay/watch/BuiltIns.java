package io.sorobanrelay.watch;

import io.sorobanrelay.common.Resources;
import io.sorobanrelay.config.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The definitions that ship with the relay, and how files are laid over them. */
public final class BuiltIns {
    static final List<String> NAMES = List.of("mimir-market", "mimir-squad", "tricklepay-stream", "sep41-token");

    /**
     * What the built-ins once left to the files over them, as paths under {@code events}. Merged with a file's own
     * topics or fields for that event, it would change what the file means, so there it gives way.
     */
    private static final Map<String, List<String>> GIVES_WAY = Map.of(
            "sep41-token",
            List.of("mint.topics", "mint.subject", "mint.fields.to_muxed_id", "clawback.topics", "clawback.subject"),
            "mimir-squad",
            List.of("market_cancelled", "payout_parked"));

    private BuiltIns() {}

    /** The built-in with each file laid over it in turn. */
    public static YamlNode under(String name, List<YamlNode> files) {
        String resource = "contracts/" + name + ".yaml";
        YamlNode merged = YamlNode.parse("built-in " + resource, Resources.text(resource));
        for (String part : GIVES_WAY.getOrDefault(name, List.of())) {
            List<String> path = List.of(("events." + part).split("\\.", -1));
            if (files.stream().anyMatch(file -> describes(file, path.get(1)))) {
                merged = merged.without(path);
            }
        }
        for (YamlNode file : files) {
            merged = file.over(merged);
        }
        return merged;
    }

    private static boolean describes(YamlNode file, String event) {
        return file.find("events")
                .flatMap(events -> events.find(event))
                .filter(own -> Stream.of("topics", "fields").anyMatch(own.entries()::containsKey))
                .isPresent();
    }
}
