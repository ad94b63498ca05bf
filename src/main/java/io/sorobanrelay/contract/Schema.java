package io.sorobanrelay.contract;

import io.sorobanrelay.stellar.XdrReader;
import io.sorobanrelay.watch.BuiltIns;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a definition file says about a contract's events.
 *
 * @param events none means that every event is announced in its generic form
 */
public record Schema(String name, Limits limits, Map<String, EventSchema> events) {
    /** For a contract that has no file. */
    public static Schema none(String contractId) {
        return new Schema(contractId, Limits.NETWORK, Map.of());
    }

    public static Schema builtIn(String name) {
        return SchemaReader.read(name, BuiltIns.under(name, List.of()));
    }

    /** Changes whenever stored events would be read differently. Wording and conditions do not change it. */
    public String fingerprint() {
        return DigestUtils.sha256Hex(limits
                + events.values().stream()
                        .map(event -> event.name()
                                + event.topics().layout()
                                + new TreeSet<>(event.shapes())
                                + event.subject()
                                + event.allFields().stream()
                                        .map(Field::constraints)
                                        .toList())
                        .sorted()
                        .collect(Collectors.joining("\n")));
    }

    /** An event past one of these is malformed. */
    public record Limits(int valueBytes, int topicBytes, int textChars) {
        static final Limits NETWORK = new Limits(XdrReader.MAX_BYTES, XdrReader.MAX_BYTES, XdrReader.MAX_BYTES);
    }
}
