package io.sorobanrelay.watch.definition;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.common.Resources;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.contract.SchemaReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A definition that ships with the relay, as {@code contracts/NAME.yaml}.
 *
 * @param id the setting that names its contract, in which case a file of its name only changes the definition
 * @param givesWay what it once left to the files over it, as paths under {@code events}. Merged with a file's own topics or
 *     fields for that event, it would change what the file means, so there it gives way. An {@code announce} gives way to any
 *     mention of its event
 * @param overlaid whether a file of its name is laid over it. Later built-ins are not, since users may have had such a file
 */
public record BuiltIn(String name, @Nullable Setting<String> id, List<String> givesWay, boolean overlaid) {
    public static final BuiltIn TOKEN = new BuiltIn(
            "sep41-token",
            null,
            List.of(
                    "mint.topics",
                    "mint.subject",
                    "mint.fields.to_muxed_id",
                    "clawback.topics",
                    "clawback.subject",
                    "fee",
                    "fee.announce"));

    private static final List<String> LATER_IN_AQUARIUS = Stream.of(
                    "pool_state",
                    "position_update",
                    "rewards_gauge_add",
                    "rewards_gauge_remove",
                    "rewards_gauge_kill_claim",
                    "rewards_gauge_unkill_claim",
                    "rewards_gauge_schedule_reward",
                    "rewards_gauge_claim")
            .flatMap(event -> Stream.of(event, event + ".announce"))
            .toList();

    static final List<BuiltIn> PROTOCOLS = Stream.of(
                    "soroswap-pair", "soroswap-factory", "aquarius-pool", "blend-pool", "reflector")
            .map(name -> new BuiltIn(name, null, name.equals("aquarius-pool") ? LATER_IN_AQUARIUS : List.of(), false))
            .toList();

    /** The words of a file with {@code wallets}, which no file can name. */
    static final BuiltIn WALLETS = new BuiltIn("wallets", null, List.of(), false);

    private static final Map<String, YamlNode> PARSED = new ConcurrentHashMap<>();

    public BuiltIn(String name, @Nullable Setting<String> id, List<String> givesWay) {
        this(name, id, givesWay, true);
    }

    /** The short name of the contract that the setting names. */
    public String source() {
        return name.substring(name.lastIndexOf('-') + 1);
    }

    /** As it is, with nobody to tell. */
    public Alerting alerting() {
        return DefinitionFile.compile(name, under(List.of()));
    }

    public List<String> typeNames() {
        return parsed(name).children("types").stream().map(YamlNode::name).toList();
    }

    /** What it reads with a file laid over it. */
    public Schema schemaUnder(YamlNode file) {
        return SchemaReader.read(name, under(List.of(file)));
    }

    /** With each file laid over it in turn. */
    YamlNode under(List<YamlNode> files) {
        YamlNode merged = parsed(name);
        for (String part : givesWay) {
            List<String> path = List.of(("events." + part).split("\\.", -1));
            if (files.stream()
                    .anyMatch(
                            file -> describes(file, path.get(1), part.endsWith(".announce")) || renames(file, part))) {
                merged = merged.without(path);
            }
        }
        for (YamlNode file : files) {
            merged = file.over(merged);
        }
        return merged;
    }

    private static YamlNode parsed(String name) {
        String resource = "contracts/" + name + ".yaml";
        YamlNode own =
                PARSED.computeIfAbsent(name, any -> YamlNode.parse("built-in " + resource, Resources.text(resource)));
        return own.find("extends").map(base -> own.over(parsed(base.text()))).orElse(own);
    }

    /** Of two events with one match the first is taken, which would be the built-in's. */
    private static boolean renames(YamlNode file, String event) {
        return file.children("events").stream()
                .filter(own -> !own.name().equals(event))
                .flatMap(own -> own.find("match").stream())
                .anyMatch(match ->
                        match.items().stream().map(YamlNode::text).toList().equals(List.of(event)));
    }

    private static boolean describes(YamlNode file, String event, boolean inAnyWay) {
        return file.find("events")
                .flatMap(events -> events.find(event))
                .filter(own -> inAnyWay || Stream.of("topics", "fields").anyMatch(own.entries()::containsKey))
                .isPresent();
    }
}
