package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a condition looks at: an event, or one element of a list in it.
 *
 * @param schema null for an event that no definition reads
 */
public record EventValues(
        String contractId,
        Map<String, ScVal> fields,
        @Nullable EventSchema schema) {
    public static EventValues of(DecodedEvent event) {
        return event.reading() instanceof DecodedEvent.Matched matched
                ? new EventValues(event.raw().contractId(), matched.fields(), matched.schema())
                : new EventValues(event.raw().contractId(), Map.of(), null);
    }

    /** An element's parts are its fields, and it is itself the field with no name. */
    EventValues element(ScVal item) {
        Map<String, ScVal> parts = new HashMap<>(Map.of(FieldPath.ELEMENT, item));
        if (item instanceof ScMap map) {
            map.entries().forEach(entry -> parts.putIfAbsent(ScJson.text(entry.key()), entry.value()));
        }
        return new EventValues(contractId, parts, null);
    }

    EventValues entry(ScEntry entry) {
        return new EventValues(contractId, Map.of("key", entry.key(), "value", entry.value()), null);
    }

    /** Anyone can move nothing to or from any wallet, so alerts pass over such a movement unless their conditions name {@code amount}. */
    public boolean isOfZero() {
        return fields.get("amount") instanceof ScVal.ScInt amount
                && amount.value().signum() == 0;
    }

    /** Alerts and tables pass over such a movement unless their conditions name {@code verified}. */
    public boolean isUnverified() {
        return new ScVal.ScBool(false).equals(fields.get("verified"));
    }
}
