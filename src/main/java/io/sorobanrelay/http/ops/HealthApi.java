package io.sorobanrelay.http.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Urls;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Trait;
import io.sorobanrelay.http.HttpError;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.http.Reply;
import io.sorobanrelay.http.Request;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Redactor;
import io.sorobanrelay.status.Diagnostics;
import java.security.MessageDigest;

/** The probes and the operator's pages. They never read the database. */
public record HealthApi(Config config, Diagnostics diagnostics, Ops ops) {
    public Reply health(Request request) {
        // A public API on loopback is likely to be behind a proxy.
        boolean isPublic = !isLoopback() || config.has(Trait.PUBLIC_API);
        boolean livenessOnly = config.has(Trait.PUBLIC_API) && !config.has(Trait.STRICT_HEALTH);
        ObjectNode report = diagnostics.health().report();
        return Reply.live(isPublic && !hasToken(request) ? withoutDatabaseText(report) : report)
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
        int at = node.asText().indexOf(Redactor.DATABASE_ERROR);
        return at < 0 ? node : TextNode.valueOf(node.asText().substring(0, at) + "database error (see the log)");
    }

    public Reply live() {
        return Reply.live(diagnostics.health().liveness());
    }

    public Reply metrics(Request request) {
        requireToken(request);
        return Reply.of(
                "text/plain; version=0.0.4; charset=utf-8",
                ops.meters().scrape().getBytes(UTF_8));
    }

    public Reply diagnostics(Request request) {
        requireToken(request);
        if (!config.isSet(HttpSettings.OPS_TOKEN) && !isLoopback()) {
            throw new HttpError(404, "set OPS_TOKEN to serve this route beyond loopback");
        }
        String report = diagnostics.report().orElseThrow(() -> new HttpError(404, "LOG_BUFFER_LINES is 0"));
        return Reply.of(Reply.TEXT, report.getBytes(UTF_8)).with("Cache-Control", "no-store");
    }

    private void requireToken(Request request) {
        if (config.isSet(HttpSettings.OPS_TOKEN) && !hasToken(request)) {
            throw new HttpError(401, "this route needs OPS_TOKEN as a bearer token");
        }
    }

    private boolean hasToken(Request request) {
        String given = request.header("Authorization").replaceFirst("(?i)^Bearer +", "");
        return config.find(HttpSettings.OPS_TOKEN)
                .filter(token -> MessageDigest.isEqual(token.getBytes(UTF_8), given.getBytes(UTF_8)))
                .isPresent();
    }

    private boolean isLoopback() {
        return Urls.isLoopback(HttpSettings.binding(config).orElseThrow().host());
    }
}
