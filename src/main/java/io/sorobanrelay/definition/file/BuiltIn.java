package io.sorobanrelay.definition.file;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.SchemaReader;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A definition that ships with the relay, as {@code contracts/NAME.yaml}.
 *
 * @param id the setting that names its contract, in which case a file of its name only changes the definition
 * @param overlaid whether a file of its name is laid over it. Later built-ins are not, since users may have had such a file
 */
public record BuiltIn(String name, @Nullable Setting<String> id, boolean overlaid) {
    public static final BuiltIn TOKEN = new BuiltIn("sep41-token", null, true);

    static final List<BuiltIn> PROTOCOLS = Stream.of(
                    "soroswap-pair", "soroswap-factory", "aquarius-pool", "blend-pool", "reflector")
            .map(name -> new BuiltIn(name, null, false))
            .toList();

    /** The words of a file with {@code wallets}, which no file can name. */
    static final BuiltIn WALLETS = new BuiltIn("wallets", null, false);

    private static final Map<String, YamlNode> PARSED = new ConcurrentHashMap<>();

    public BuiltIn(String name, Setting<String> id) {
        this(name, id, true);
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
        AmbiguousMerges.refuse(name, parsed(name), files);
        return files.stream().reduce(parsed(name), SchemaReader::merge);
    }

    private static YamlNode parsed(String name) {
        String resource = "contracts/" + name + ".yaml";
        YamlNode own =
                PARSED.computeIfAbsent(name, any -> YamlNode.parse("built-in " + resource, Resources.text(resource)));
        return own.find("extends").map(base -> own.over(parsed(base.text()))).orElse(own);
    }
}
