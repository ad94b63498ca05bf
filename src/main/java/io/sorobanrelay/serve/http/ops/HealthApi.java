package io.sorobanrelay.serve.http.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.ops.Redactor;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.HttpSettings;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.status.Diagnostics;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The probes and the operator's pages. They never read the database. */
public record HealthApi(Config config, Access access, Diagnostics diagnostics, Ops ops) {
    private static final Pattern CONTRACT_LABEL = Pattern.compile("[{,]contract=\"([^\"]*)\"");

    public Reply health(Request request) {
        Viewer viewer = access.viewer(request);
        // A public API on loopback is likely to be behind a proxy, which need not say so.
        boolean trusted = viewer.isOperator() && (!config.has(Trait.PUBLIC_API) || access.hasOpsToken(request));
        boolean livenessOnly = config.has(Trait.PUBLIC_API) && !config.has(Trait.STRICT_HEALTH);
        ObjectNode report = diagnostics.health().report(diagnostics.health().check(viewer));
        return Reply.live(trusted ? report : withoutDatabaseText(report))
                .withStatus(livenessOnly || report.path("ok").asBoolean() ? 200 : 503);
    }

    static JsonNode withoutDatabaseText(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(entry -> entry.setValue(withoutDatabaseText(entry.getValue())));
        } else if (node.isArray()) {
            return Json.array()
                    .addAll(node.valueStream()
                            .map(HealthApi::withoutDatabaseText)
                            .toList());
        }
        return node.isTextual() ? TextNode.valueOf(Redactor.withoutDatabaseText(node.asText())) : node;
    }

    public Reply live() {
        return Reply.live(diagnostics.health().liveness());
    }

    public Reply metrics(Request request) {
        Viewer viewer = access.viewer(request);
        Set<String> visible =
                viewer.catalog().watches().stream().map(Watch::source).collect(Collectors.toSet());
        String series = ops.meters()
                .scrape()
                .lines()
                .filter(line ->
                        CONTRACT_LABEL.matcher(line).results().allMatch(label -> visible.contains(label.group(1))))
                .collect(Collectors.joining("\n", "", "\n"));
        return Reply.of("text/plain; version=0.0.4; charset=utf-8", series.getBytes(UTF_8));
    }

    public Reply diagnostics(Request request) {
        if (!config.isSet(HttpSettings.OPS_TOKEN) && !access.isBoundToLoopback()) {
            throw new HttpError(404, "set OPS_TOKEN to serve this route beyond loopback");
        }
        String report = diagnostics
                .report(access.viewer(request))
                .orElseThrow(() -> new HttpError(404, "LOG_BUFFER_LINES is 0"));
        return Reply.of(Reply.TEXT, report.getBytes(UTF_8)).with("Cache-Control", "no-store");
    }
}
