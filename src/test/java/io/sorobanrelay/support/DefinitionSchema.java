package io.sorobanrelay.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Resources;
import java.util.List;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The JSON Schema of a definition, as an editor would apply it. */
public final class DefinitionSchema {
    public static final JsonNode DOCUMENT = World.json(Resources.text("definition.schema.json"));
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(DOCUMENT);

    private DefinitionSchema() {}

    public static List<String> errors(String yaml) {
        Object parsed =
                new org.snakeyaml.engine.v2.api.Load(LoadSettings.builder().build()).loadFromString(yaml);
        return SCHEMA.validate(Json.MAPPER.<JsonNode>valueToTree(parsed)).stream()
                .map(Object::toString)
                .toList();
    }
}
