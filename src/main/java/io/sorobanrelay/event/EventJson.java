package io.sorobanrelay.event;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.EventSchema;
import io.sorobanrelay.contract.Field;
import io.sorobanrelay.contract.FieldType;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.contract.Upgrade;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScJson;

/** An event as /events, the live feed and webhooks give it. Its fields are read by today's definition. */
public final class EventJson {
    private EventJson() {}

    public static ObjectNode of(Schema schema, StoredEvent event) {
        // A contract's own JSON is stored ready to serve, so only a definition calls for decoding.
        boolean defined = !schema.events().isEmpty() || event.watch() != null || Upgrade.NAME.equals(event.name());
        return of(
                schema,
                event,
                defined
                        ? schema.decode(event.raw())
                        : new DecodedEvent(event.raw(), event.name(), null, new DecodedEvent.Unknown()));
    }

    public static ObjectNode of(Schema schema, StoredEvent event, DecodedEvent decoded) {
        RawEvent raw = event.raw();
        ObjectNode json = Json.object()
                .put("id", raw.key())
                .put("contract", schema.name())
                .put("contractId", raw.contractId())
                .put("ledger", raw.ledger())
                .put("closedAt", Text.isoOrNull(raw.closedAt()))
                .put("txHash", raw.txHash())
                .put("name", decoded.name());
        json.putRawValue("topics", new RawValue(requireNonNullElse(event.topicsJson(), "null")));
        json.putRawValue("value", new RawValue(requireNonNullElse(event.valueJson(), "null")));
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
