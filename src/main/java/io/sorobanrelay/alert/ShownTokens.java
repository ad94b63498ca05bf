package io.sorobanrelay.alert;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The amounts that messages show in a token's own units, while conditions, tables and the API go on counting in their type's. */
final class ShownTokens {
    private ShownTokens() {}

    static Stream<String> paths(Collection<Field> fields) {
        return fields.stream().flatMap(field -> path(field).stream());
    }

    private static Optional<String> path(Field field) {
        return Optional.ofNullable(field.type().token())
                .filter(token -> token.use() == FieldType.TokenField.Use.SHOWS)
                .map(FieldType.TokenField::path);
    }

    /**
     * By the name of each such amount, the id of its token.
     *
     * @param facts what look-ups found
     */
    static Map<String, String> of(DecodedEvent event, Map<String, ScVal> facts) {
        Map<String, String> ids = new HashMap<>();
        if (event.reading() instanceof DecodedEvent.Matched matched) {
            for (Field field : matched.schema().ownFields()) {
                if (path(field)
                                        .map(path -> matched.fields().getOrDefault(path, facts.get(path)))
                                        .orElse(null)
                                instanceof ScAddress token
                        && token.strkey().startsWith("C")) {
                    ids.put(field.name(), token.strkey());
                }
            }
        }
        return ids;
    }

    /** The facts, and beside them each such amount whose token is known. */
    static Map<String, ScVal> added(DecodedEvent event, Map<String, ScVal> facts, Map<String, Token> known) {
        Map<String, ScVal> all = new HashMap<>(facts);
        of(event, facts).forEach((name, id) -> {
            if (known.containsKey(id) && EventValues.of(event).fields().get(name) instanceof ScInt amount) {
                all.put(name, amount.in(known.get(id)));
            }
        });
        return all;
    }
}
