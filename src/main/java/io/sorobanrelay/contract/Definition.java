package io.sorobanrelay.contract;

import io.sorobanrelay.common.Resources;
import io.sorobanrelay.stellar.XdrReader;
import java.util.Map;

/** What a definition file says about a contract's events. */
public record Definition(String name, Limits limits, Map<String, EventDefinition> events) {
    /** For a contract that is only stored. */
    public static Definition none(String contractId) {
        return new Definition(contractId, Limits.NETWORK, Map.of());
    }

    public static Definition builtIn(String name) {
        String file = "contracts/" + name + ".yaml";
        return DefinitionReader.read(YamlNode.parse(file, Resources.text(file)));
    }

    /** An event past one of these is malformed. */
    public record Limits(int valueBytes, int topicBytes, int textChars) {
        static final Limits NETWORK = new Limits(XdrReader.MAX_BYTES, XdrReader.MAX_BYTES, XdrReader.MAX_BYTES);
    }
}
