package io.sorobanrelay.serve.http.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.filter.Filter;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.TableReader;
import io.sorobanrelay.table.read.ColumnFilter;
import io.sorobanrelay.table.view.ServedTable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Adds a viewer's own tables and events to the OpenAPI document, so that a client which is generated from it has their types. */
final class OpenApiTypes {
    private static final String ANY_TABLE = "/tables/{contract}/{table}";

    private final ObjectNode paths;
    private final ObjectNode schemas;
    private final Set<String> taken = new HashSet<>();

    OpenApiTypes(ObjectNode document) {
        paths = document.withObjectProperty("paths");
        schemas = document.withObjectProperty("components").withObjectProperty("schemas");
    }

    /** OpenAPI allows a name few characters, so two can come out the same. */
    private String unique(String... parts) {
        String name = String.join(".", parts).replaceAll("[^\\w.-]", "_");
        while (!taken.add(name)) {
            name += "_";
        }
        return name;
    }

    private ObjectNode define(String name, ObjectNode schema) {
        schemas.set(name, schema);
        return Json.object().put("$ref", "#/components/schemas/" + name);
    }

    private ObjectNode copyOf(String schema) {
        return schemas.withObjectProperty(schema).deepCopy().without("examples");
    }

    void add(ServedTable table) {
        String contract = table.watch().schema().name();
        String name = table.table().name();
        Map<String, ObjectNode> cells = new LinkedHashMap<>();
        table.layout().columns().forEach(column -> cells.put(column.name(), cell(table, column)));
        ObjectNode page = copyOf("TablePage");
        page.withObject("/properties/rows").set("items", define(unique(contract, name, "Row"), object(cells)));

        ObjectNode operation =
                paths.withObjectProperty(ANY_TABLE).withObjectProperty("get").deepCopy();
        operation
                .put("operationId", unique("get_" + table.path().replaceAll("\\W", "_")))
                .put("summary", "A page of " + table.path());
        operation.putArray("tags").add("tables");
        ArrayNode parameters = operation.withArrayProperty("parameters");
        parameters.removeIf(one -> one.path("$ref").asText().contains("/Table"));
        ArrayNode orders = parameter(parameters, "order").putArray("enum");
        for (Column column : table.layout().columns()) {
            orders.add(column.name()).add("-" + column.name());
            if (!TableReader.RESERVED.contains(column.name())) {
                parameter(parameters, column.name());
            }
            Stream.of(Filter.Operator.values())
                    .filter(operator -> operator == Filter.Operator.EQUALS
                            ? column.type() == CellType.TEXT || TableReader.RESERVED.contains(column.name())
                            : ColumnFilter.hasRanges(column))
                    .forEach(operator -> parameter(parameters, column.name() + "." + operator.word()));
        }
        operation
                .withObject("/responses/200/content")
                .putObject("application/json")
                .set("schema", define(unique(contract, name, "Page"), page));
        paths.putObject("/tables/" + table.path()).set("get", operation);
    }

    /** Gives its schema. */
    private static ObjectNode parameter(ArrayNode parameters, String name) {
        return parameters
                .addObject()
                .put("name", name)
                .put("in", "query")
                .putObject("schema")
                .put("type", "string");
    }

    private static ObjectNode cell(ServedTable table, Column column) {
        Field field = table.table().fields().get(column.name());
        ObjectNode schema = switch (column.type()) {
            case SMALL -> typed("integer");
            case BOOL -> typed("boolean");
            case JSON -> Json.object();
            case TEXT -> field != null && field.type().wire().equals("any") ? Json.object() : typed("string");
            case WIDE -> amount(column.decimals(), column.symbol());
            case ADDRESS, DAY, HOUR, TIME, MONTH, DECIMAL -> typed("string");
        };
        return column.role() == Column.Role.KEY || column.role() == Column.Role.SUM ? schema : orNull(schema);
    }

    void add(Schema schema) {
        ArrayNode all = Json.array();
        for (EventSchema event : schema.events().values()) {
            ObjectNode typed = copyOf("Event");
            ObjectNode properties = typed.withObjectProperty("properties");
            properties.putObject("contract").put("const", schema.name());
            properties.set(
                    "name",
                    event.name().equals(Observation.OTHER_CALLS)
                            ? typed("string")
                            : Json.object().put("const", event.name()));
            properties.set(
                    "fields",
                    struct(event.allFields().stream()
                            .filter(field -> !event.context().contains(field))
                            .toList()));
            if (schema.wallets() != null) {
                // A wallet can be sent any token, and an NFT has no amount.
                ObjectNode fields = properties.withObjectProperty("fields");
                fields.withObject("/properties/amount")
                        .put("description", "An integer; `units` has the decimals and the symbol of its token");
                fields.withArrayProperty("required")
                        .removeIf(name -> name.asText().equals("amount"));
            }
            ArrayNode required = typed.withArrayProperty("required").add("fields");
            properties.remove(List.of(Observation.ENTRY, Observation.PREVIOUS, Observation.CALL, "malformed"));
            for (Field field : event.context()) {
                properties.set(field.name(), value(field.type(), false));
                required.add(field.name());
            }
            all.add(define(unique(schema.name(), event.name(), "Event"), typed));
        }
        if (!all.isEmpty()) {
            define(unique(schema.name(), "Event"), Json.object().set("anyOf", all));
        }
    }

    private static ObjectNode struct(List<Field> fields) {
        Map<String, ObjectNode> parts = new LinkedHashMap<>();
        fields.forEach(field ->
                parts.put(field.name(), value(field.type(), !field.origin().isEmpty())));
        return object(parts);
    }

    /** @param derived whether it is computed or kept, and so can be absent */
    private static ObjectNode value(FieldType type, boolean derived) {
        Structure parts = type.structure();
        ObjectNode schema = switch (type.wire()) {
            case "u32", "i32" -> typed("integer");
            case "bool" -> typed("boolean");
            case "vec", "map" ->
                parts instanceof Structure.Items items
                        ? typed("array").set("items", value(items.type(), false))
                        : parts == null || parts instanceof Structure.Entries ? Json.object() : struct(parts.fields());
            case "any" -> Json.object();
            // The contract chooses its width.
            case "integer" ->
                derived
                        ? amount(type.decimals(), type.symbol())
                        : Json.object().set("type", Json.array().add("integer").add("string"));
            default -> type.isInteger() ? amount(type.decimals(), type.symbol()) : typed("string");
        };
        return type.optional() || derived ? orNull(schema) : schema;
    }

    private static ObjectNode amount(int decimals, String symbol) {
        return typed("string")
                .put(
                        "description",
                        "An integer" + (decimals == 0 ? "" : ", of which the last " + decimals + " digits are decimals")
                                + (symbol.isEmpty() ? "" : ", in " + symbol));
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }

    private static ObjectNode orNull(ObjectNode schema) {
        JsonNode type = schema.path("type");
        return type.isMissingNode()
                ? schema
                : schema.set(
                        "type",
                        (type instanceof ArrayNode several
                                        ? several
                                        : Json.array().add(type))
                                .add("null"));
    }

    private static ObjectNode object(Map<String, ObjectNode> properties) {
        ObjectNode schema = typed("object");
        properties.keySet().forEach(schema.putArray("required")::add);
        schema.putObject("properties").setAll(properties);
        return schema;
    }
}
