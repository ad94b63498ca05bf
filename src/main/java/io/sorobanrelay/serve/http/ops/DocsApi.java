package io.sorobanrelay.serve.http.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.HttpSettings;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.WebServer;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.view.ServedTable;
import java.util.List;
import java.util.Locale;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** The service's index, its OpenAPI document and its dashboard. */
public record DocsApi(String name, Config config, WebServer web, Access access, Sql sql) {
    private static final String DOCUMENT = "web/openapi.yaml";

    /** Parsed on first use, to keep it out of start-up. */
    private static final class Parsed {
        static final JsonNode OPEN_API =
                Json.MAPPER.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(source()));
    }

    private static String source() {
        return Resources.text(DOCUMENT).replace("RELAY_VERSION", Resources.version());
    }

    public Reply dashboard(Request request) {
        return Assets.dashboard(request.pathValue());
    }

    public Reply index(Request request) {
        if (request.header("Accept").contains("text/html")) {
            return Reply.of(Reply.TEXT, new byte[0])
                    .withStatus(302)
                    .with("Location", "/ui")
                    .with("Cache-Control", "no-store");
        }
        ObjectNode index = Json.object()
                .put("name", name)
                .put("version", Resources.version())
                .put("description", Parsed.OPEN_API.at("/info/summary").asText());
        ArrayNode endpoints = index.putArray("endpoints");
        Parsed.OPEN_API.path("paths").forEachEntry((path, item) -> {
            if (web.serves(path) && (config.get(HttpSettings.DOCS_UI) || !path.equals("/docs"))) {
                item.forEachEntry((method, operation) -> endpoints
                        .addObject()
                        .put("method", method.toUpperCase(Locale.ROOT))
                        .put("path", path.replaceAll("\\{(\\w+)}", ":$1"))
                        .put("description", operation.path("summary").asText()));
            }
        });
        return Reply.json(200, index);
    }

    /** With the tables and events that the caller may see. */
    private ObjectNode document(Request request) {
        Viewer viewer = access.viewer(request);
        ObjectNode document = Parsed.OPEN_API.deepCopy();
        OpenApiTypes types = new OpenApiTypes(document);
        List<Watch> watches = List.copyOf(viewer.catalog().watches());
        watches.forEach(watch -> types.add(watch.schema()));
        ServedTable.all(viewer.catalog(), results(watches)).stream()
                .filter(table -> table.isVisibleTo(viewer))
                .forEach(types::add);
        return document;
    }

    /** Only its result says what a query's columns are. While the database is down, the document has only their keys. */
    private List<TableState> results(List<Watch> watches) {
        try {
            return watches.stream().flatMap(watch -> watch.tables().stream()).anyMatch(table -> table.query() != null)
                    ? TableStates.declaredBy(sql, List.of())
                    : List.of();
        } catch (StoreException e) {
            return List.of();
        }
    }

    public Reply file(Request request) {
        return switch (request.pathValue()) {
            case "json" -> Reply.live(document(request));
            case "yaml" ->
                Reply.of(
                                "application/yaml; charset=utf-8",
                                new Dump(DumpSettings.builder()
                                                .setDefaultFlowStyle(FlowStyle.BLOCK)
                                                .build())
                                        .dumpToString(Json.MAPPER.convertValue(document(request), Object.class))
                                        .getBytes(UTF_8))
                        .with("Cache-Control", "no-store");
            default -> {
                if (!config.get(HttpSettings.DOCS_UI)) {
                    throw new HttpError(404, "Swagger UI is off; the document is at /docs/json and /docs/yaml");
                }
                yield Assets.docs(request.pathValue());
            }
        };
    }
}
