package io.sorobanrelay.alert;

import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import java.util.List;

/** Finds the stored events that a look-up by {@code event} shows. */
public interface Openings {
    /** For a tool that has no database. */
    Openings NONE = (schema, watchKey, contractId, name, subjects) -> List.of();

    /** For each subject, a contract's first sound event of this name. */
    List<DecodedEvent> first(Schema schema, String watchKey, String contractId, String name, List<String> subjects);
}
