package io.sorobanrelay.watch;

import io.sorobanrelay.common.Resources;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.YamlNode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A definition that ships with the relay, as {@code contracts/NAME.yaml}.
 *
 * @param id the setting that names its contract, in which case a file of its name only changes the definition
 * @param givesWay what it once left to the files over it, as paths under {@code events}. Merged with a file's own topics or
 *     fields for that event, it would change what the file means, so there it gives way
 */
public record BuiltIn(String name, @Nullable Setting<String> id, List<String> givesWay) {
    static final BuiltIn TOKEN = new BuiltIn(
            "sep41-token",
            null,
            List.of("mint.topics", "mint.subject", "mint.fields.to_muxed_id", "clawback.topics", "clawback.subject"));

    /** The short name of the contract that the setting names. */
    public String source() {
        return name.substring(name.lastIndexOf('-') + 1);
    }

    /** With each file laid over it in turn. */
    YamlNode under(List<YamlNode> files) {
        String resource = "contracts/" + name + ".yaml";
        YamlNode merged = YamlNode.parse("built-in " + resource, Resources.text(resource));
        for (String part : givesWay) {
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
