package io.sorobanrelay.log;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;

/** An event as /events, the live feed and webhooks give it. Its fields are read by today's definition. */
public final class EventJson {
    private EventJson() {}

    public static ObjectNode of(Schema schema, StoredEvent event) {
        return of(schema, event.decode(schema));
    }

    public static ObjectNode of(Schema schema, DecodedEvent decoded) {
        RawEvent raw = decoded.raw();
        ObjectNode json = Json.object()
                .put("id", raw.key())
                .put("contract", schema.name())
                .put("contractId", raw.contractId())
                .put("ledger", raw.ledger())
                .put("closedAt", Text.isoOrNull(raw.closedAt()))
                .put("txHash", raw.txHash())
                .put("name", decoded.name());
        DecodedEvent.Content content = decoded.content();
        json.putRawValue("topics", new RawValue(content == null ? "null" : ScJson.string(new ScVec(content.topics()))));
        json.putRawValue("value", new RawValue(content == null ? "null" : ScJson.string(content.value())));
        if (decoded.reading() instanceof DecodedEvent.Matched matched) {
            json.set("fields", fields(matched));
            if (schema.wallets() != null) {
                json.set("units", units(matched.schema()));
            }
        }
        if (decoded.reading() instanceof DecodedEvent.Malformed malformed) {
            json.put("malformed", malformed.reason());
        }
        return raw.inSuccessfulCall() ? json : json.put("inSuccessfulContractCall", false);
    }

    private static ObjectNode fields(DecodedEvent.Matched matched) {
        ObjectNode fields = Json.object();
        matched.fields().forEach((name, value) -> fields.set(name, ScJson.of(value)));
        return fields;
    }

    /** By field, how to show each amount. */
    public static ObjectNode units(EventSchema event) {
        ObjectNode units = Json.object();
        for (Field field : event.allFields()) {
            FieldType type = field.type();
            if (type.hasUnits()) {
                units.putObject(field.name()).put("decimals", type.decimals()).put("symbol", type.symbol());
            }
        }
        return units;
    }
}
