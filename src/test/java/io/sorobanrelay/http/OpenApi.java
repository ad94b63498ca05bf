package io.sorobanrelay.http;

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
        ObjectNode schema = declared.at("/content/application~1json/schema")
                .<ObjectNode>deepCopy()
                .set("components", document.path("components"));
        JsonNode body = World.json(response.body());
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(schema)
                        .validate(body))
                .as(url)
                .isEmpty();
        unchecked.remove(path);
        return body;
    }

    public Set<String> unchecked() {
        return unchecked;
    }
}
