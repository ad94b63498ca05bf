package io.sorobanrelay.stellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.stellar.ScVal.ScAddress;
import io.sorobanrelay.stellar.ScVal.ScBool;
import io.sorobanrelay.stellar.ScVal.ScBytes;
import io.sorobanrelay.stellar.ScVal.ScError;
import io.sorobanrelay.stellar.ScVal.ScInstance;
import io.sorobanrelay.stellar.ScVal.ScInt;
import io.sorobanrelay.stellar.ScVal.ScMap;
import io.sorobanrelay.stellar.ScVal.ScNonce;
import io.sorobanrelay.stellar.ScVal.ScText;
import io.sorobanrelay.stellar.ScVal.ScVec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The JSON form of a contract value, which needs no definition. docs/events.md states the mapping. */
public final class ScJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ScJson() {}

    public static ArrayNode of(List<ScVal> values) {
        ArrayNode array = NODES.arrayNode(values.size());
        values.forEach(value -> array.add(of(value)));
        return array;
    }

    public static JsonNode of(ScVal value) {
        if (value instanceof ScText text) {
            return NODES.textNode(text.value());
        } else if (value instanceof ScAddress address) {
            return NODES.textNode(address.strkey());
        } else if (value instanceof ScInt number) {
            return number.type().fitsJsonNumber()
                    ? NODES.numberNode(number.value().longValue())
                    : NODES.textNode(Text.digits(number.value()));
        } else if (value instanceof ScMap map) {
            return map(map);
        } else if (value instanceof ScVec vector) {
            return of(vector.items());
        } else if (value instanceof ScBool bool) {
            return NODES.booleanNode(bool.value());
        } else if (value instanceof ScBytes bytes) {
            return NODES.textNode(bytes.hex());
        } else if (value instanceof ScError error) {
            return NODES.objectNode().put("errorType", error.type()).put("code", error.code());
        } else if (value instanceof ScInstance instance) {
            return NODES.objectNode().put("executable", instance.executable()).set("storage", map(instance.storage()));
        } else if (value instanceof ScNonce nonce) {
            return NODES.objectNode().put("nonce", Long.toString(nonce.nonce()));
        }
        return NODES.nullNode();
    }

    /** Text as it is, and anything else as its JSON. */
    public static String text(ScVal value) {
        JsonNode json = of(value);
        return json.isTextual() ? json.textValue() : json.toString();
    }

    private static JsonNode map(ScMap map) {
        // Two keys can read alike, such as a symbol and a string; an object would lose one of them.
        Set<String> names = new HashSet<>();
        if (map.entries().stream().allMatch(entry -> entry.key() instanceof ScText key && names.add(key.value()))) {
            ObjectNode object = NODES.objectNode();
            map.entries().forEach(entry -> object.set(((ScText) entry.key()).value(), of(entry.value())));
            return object;
        }
        ArrayNode pairs = NODES.arrayNode();
        map.entries()
                .forEach(entry -> pairs.addObject()
                        .<ObjectNode>set("key", of(entry.key()))
                        .set("value", of(entry.value())));
        return pairs;
    }
}
