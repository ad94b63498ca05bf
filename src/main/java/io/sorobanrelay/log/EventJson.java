package io.sorobanrelay.log;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An event as /events, the live feed and webhooks give it. Its fields are read by today's definition. */
public record EventJson(Schema schema, DecodedEvent event) implements Json.Written {

    public static EventJson of(Schema schema, StoredEvent stored) {
        return new EventJson(schema, stored.decode(schema));
    }

    @Override
    public void writeTo(JsonGenerator out) throws IOException {
        RawEvent raw = event.raw();
        out.writeStartObject();
        out.writeStringField("id", raw.key());
        out.writeStringField("contract", schema.name());
        out.writeStringField("contractId", raw.contractId());
        out.writeNumberField("ledger", raw.ledger());
        out.writeStringField("closedAt", Text.isoOrNull(raw.closedAt()));
        out.writeStringField("txHash", raw.txHash());
        out.writeStringField("name", event.name());
        DecodedEvent.Content content = event.content();
        out.writeFieldName("topics");
        ScJson.write(out, content == null ? ScVoid.VOID : new ScVec(content.topics()));
        out.writeFieldName("value");
        ScJson.write(out, content == null ? ScVoid.VOID : content.value());
        if (event.reading() instanceof DecodedEvent.Matched matched) {
            out.writeFieldName("fields");
            List<Field> context = matched.schema().context();
            Map<String, ScVal> fields = context.isEmpty() ? matched.fields() : new LinkedHashMap<>(matched.fields());
            context.forEach(field -> fields.remove(field.name()));
            ScJson.write(out, fields);
            for (Field field : context) {
                out.writeFieldName(field.name());
                ScJson.write(out, matched.fields().getOrDefault(field.name(), ScVoid.VOID));
            }
            if (!matched.schema().derivation().counted().isEmpty()) {
                ObjectNode units = units(matched.schema().allFields(), matched::typeOf);
                if (matched.item() != DecodedEvent.Matched.WHOLE) {
                    addTokens(units, "each", matched.fields().getOrDefault("each", ScVoid.VOID));
                }
                out.writeObjectField("units", units);
            }
        }
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            out.writeStringField("malformed", malformed.reason());
        }
        if (!raw.inSuccessfulCall()) {
            out.writeBooleanField("inSuccessfulContractCall", false);
        }
        out.writeEndObject();
    }

    /** Of the item that an alert with {@code each} has heard, and of its named parts. */
    private static void addTokens(ObjectNode units, String path, ScVal value) {
        if (value instanceof ScInt amount && amount.token() != null) {
            units.putObject(path)
                    .put("decimals", amount.token().decimals())
                    .put("symbol", amount.token().label());
        } else if (value instanceof ScMap parts) {
            parts.entries().forEach(part -> addTokens(units, path + "." + ScJson.text(part.key()), part.value()));
        }
    }

    @Override
    public String toString() {
        return Json.string(this);
    }

    /** By field, how to show each amount that is the same in every such event. */
    public static ObjectNode units(EventSchema event) {
        return units(event.allFields(), Field::type);
    }

    private static ObjectNode units(Collection<Field> fields, Function<Field, FieldType> types) {
        ObjectNode units = Json.object();
        for (Field field : fields) {
            FieldType type = types.apply(field);
            if (type.hasUnits()) {
                units.putObject(field.name()).put("decimals", type.decimals()).put("symbol", type.symbol());
            }
        }
        return units;
    }
}
