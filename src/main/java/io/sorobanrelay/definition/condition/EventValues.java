package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.DecodedEvent;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a condition or a formula looks at: an event, one element of a list in it, or a row of a table.
 *
 * @param event null for a row
 */
public record EventValues(@Nullable DecodedEvent event, Map<String, ScVal> fields) {
    /** No column can have this name. */
    public static final String ASSET_CONTRACT = "@contract";

    public static EventValues of(DecodedEvent event) {
        return new EventValues(
                event, event.reading() instanceof DecodedEvent.Matched matched ? matched.fields() : Map.of());
    }

    /** An element's parts are its fields, and it is itself the field with no name. */
    EventValues element(ScVal item) {
        Map<String, ScVal> parts = new HashMap<>(Map.of(FieldPath.ELEMENT, item));
        if (item instanceof ScMap map) {
            map.entries().forEach(entry -> parts.putIfAbsent(ScJson.text(entry.key()), entry.value()));
        }
        return new EventValues(event, parts);
    }

    EventValues entry(ScEntry entry) {
        return new EventValues(event, Map.of("key", entry.key(), "value", entry.value()));
    }

    /** For a row of a wallet's movements, that of its asset. */
    String contractId() {
        return event == null
                ? ScJson.text(fields.getOrDefault(ASSET_CONTRACT, ScVoid.VOID))
                : event.raw().contractId();
    }

    boolean lacksFacts() {
        return event != null && !event.lacking().isEmpty();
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
