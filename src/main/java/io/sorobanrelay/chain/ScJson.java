package io.sorobanrelay.chain;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBool;
import io.sorobanrelay.chain.ScVal.ScBytes;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScError;
import io.sorobanrelay.chain.ScVal.ScInstance;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScNonce;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON form of a contract value, which needs no definition. docs/reference/events.md states the mapping. */
public final class ScJson {
    private ScJson() {}

    public static JsonNode of(List<ScVal> values) {
        return of(new ScVec(values));
    }

    public static JsonNode of(ScVal value) {
        String text = textOrNull(value);
        if (text != null) {
            return Json.MAPPER.getNodeFactory().textNode(text);
        }
        try (TokenBuffer tokens = new TokenBuffer(Json.MAPPER, false)) {
            write(tokens, value);
            return Json.MAPPER.readTree(tokens.asParser());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String string(ScVal value) {
        return Json.string(out -> write(out, value));
    }

    /** An object with these keys. */
    public static void write(JsonGenerator out, Map<String, ScVal> fields) throws IOException {
        out.writeStartObject();
        for (Map.Entry<String, ScVal> field : fields.entrySet()) {
            out.writeFieldName(field.getKey());
            write(out, field.getValue());
        }
        out.writeEndObject();
    }

    /** Text as it is, and anything else as its JSON. */
    public static String text(ScVal value) {
        String text = textOrNull(value);
        return text != null ? text : string(value);
    }

    /** For the values that are JSON strings. */
    private static @Nullable String textOrNull(ScVal value) {
        if (value instanceof ScText text) {
            return text.value();
        } else if (value instanceof ScAddress address) {
            return address.strkey();
        } else if (value instanceof ScInt number && !number.type().fitsJsonNumber()) {
            return Text.digits(number.value());
        }
        if (value instanceof ScVal.ScToken named) {
            return named.token().id();
        } else if (value instanceof ScVal.ScDecimal number) {
            return number.value().toPlainString();
        }
        return value instanceof ScBytes bytes ? bytes.hex() : null;
    }

    public static void write(JsonGenerator out, ScVal value) throws IOException {
        String text = textOrNull(value);
        if (text != null) {
            out.writeString(text);
        } else if (value instanceof ScInt number) {
            out.writeNumber(number.value().longValue());
        } else if (value instanceof ScMap map) {
            writeMap(out, map);
        } else if (value instanceof ScVec vector) {
            out.writeStartArray();
            for (ScVal item : vector.items()) {
                write(out, item);
            }
            out.writeEndArray();
        } else if (value instanceof ScBool bool) {
            out.writeBoolean(bool.value());
        } else if (value instanceof ScError error) {
            out.writeStartObject();
            out.writeNumberField("errorType", error.type());
            out.writeNumberField("code", error.code());
            out.writeEndObject();
        } else if (value instanceof ScInstance instance) {
            out.writeStartObject();
            out.writeStringField("executable", instance.executable());
            out.writeFieldName("storage");
            writeMap(out, instance.storage());
            out.writeEndObject();
        } else if (value instanceof ScNonce nonce) {
            out.writeStartObject();
            out.writeStringField("nonce", Long.toString(nonce.nonce()));
            out.writeEndObject();
        } else {
            out.writeNull();
        }
    }

    private static void writeMap(JsonGenerator out, ScMap map) throws IOException {
        if (isObject(map)) {
            out.writeStartObject();
            for (ScEntry entry : map.entries()) {
                out.writeFieldName(((ScText) entry.key()).value());
                write(out, entry.value());
            }
            out.writeEndObject();
            return;
        }
        out.writeStartArray();
        for (ScEntry entry : map.entries()) {
            out.writeStartObject();
            out.writeFieldName("key");
            write(out, entry.key());
            out.writeFieldName("value");
            write(out, entry.value());
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    /** Two keys can read alike, such as a symbol and a string; an object would lose one of them. */
    private static boolean isObject(ScMap map) {
        Set<String> names = new HashSet<>();
        for (ScEntry entry : map.entries()) {
            if (!(entry.key() instanceof ScText key && names.add(key.value()))) {
                return false;
            }
        }
        return true;
    }
}
