package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The network's own event for a change of a contract's code, which every definition knows. */
public final class Upgrade {
    public static final String NAME = "executable_update";

    private static final List<Field> FIELDS =
            List.of(new Field("old", FieldType.plain("text")), new Field("new", FieldType.plain("text")));

    public static final EventSchema SCHEMA = new EventSchema(
            NAME, List.of(NAME), new Topics(List.of(FIELDS), FIELDS), List.of(), Set.of(EventSchema.Shape.MAP), null);

    private Upgrade() {}

    /** Code is given as {@code [Wasm, hash]}. Any other kind is shown as it is. */
    static DecodedEvent.Matched read(EventSchema schema, List<ScVal> topics) {
        Map<String, ScVal> fields = new LinkedHashMap<>();
        for (int i = 0; i < FIELDS.size(); i++) {
            ScVal code = new ScVec(topics).at(i + 1);
            ScVal shown = code instanceof ScVec parts && parts.at(1) instanceof ScVal.ScBytes hash ? hash : code;
            fields.put(FIELDS.get(i).name(), shown);
        }
        return new DecodedEvent.Matched(schema, fields);
    }
}
