package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.util.Set;
import java.util.TreeSet;

/** Holds real responses against the document that the service itself serves. A key that it does not list is a fault. */
public final class OpenApi {
    private final Rig rig;
    private final JsonNode document;
    private final Set<String> unchecked = new TreeSet<>();

    public OpenApi(Rig rig) {
        this.rig = rig;
        document = rig.getJson("/docs/json");
        document.path("components")
                .findParents("properties")
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
        document.path("paths").forEachEntry((path, item) -> {
            if (item.at("/get/responses/200/content").has("application/json")) {
                unchecked.add(path);
            }
        });
    }

    public JsonNode check(String path, String url, int status) {
        HttpResponse<String> response = rig.get(url);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        JsonNode responses = document.path("paths").path(path).at("/get/responses");
        JsonNode declared = responses.has("" + status)
                ? responses.path("" + status)
                : document.at(responses.at("/default/$ref").asText().substring(1));
        JsonNode body = World.json(response.body());
        validate(declared.at("/content/application~1json/schema"), body, url);
        unchecked.remove(path);
        return body;
    }

    public void checkSchema(String name, JsonNode value) {
        JsonNode declared = document.at("/components/schemas").path(name);
        assertThat(declared.isObject()).as(name).isTrue();
        validate(declared, value, name);
    }

    /** Swagger UI shows them as what a route gives. */
    public void checkExamples() {
        assertThat(document.at("/components/schemas").properties())
                .filteredOn(named -> named.getValue().has("examples"))
                .hasSizeGreaterThan(10)
                .allSatisfy(named -> validate(named.getValue(), named.getValue().at("/examples/0"), named.getKey()));
    }

    private void validate(JsonNode declared, JsonNode body, String what) {
        ObjectNode schema = declared.<ObjectNode>deepCopy().set("components", document.path("components"));
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(schema)
                        .validate(body))
                .as(what)
                .isEmpty();
    }

    public Set<String> unchecked() {
        return unchecked;
    }
}
