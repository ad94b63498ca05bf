package io.sorobanrelay.http.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.http.HttpError;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.http.Reply;
import io.sorobanrelay.http.Request;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Redactor;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.status.Diagnostics;
import io.sorobanrelay.status.Health;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The probes and the operator's pages. They never read the database. */
public final class HealthApi {
    private final Health health;
    private final Ops ops;
    private final boolean livenessOnly;
    private final Diagnostics diagnostics;
    private final boolean loopback;
    private final boolean isPublic;
    private final @Nullable String token;

    /** @param livenessOnly whether /health keeps TricklePay's meaning, and answers 200 whatever it reports */
    public HealthApi(Config config, Health health, Diagnostics diagnostics, boolean livenessOnly, Ops ops) {
        this.diagnostics = diagnostics;
        this.loopback = HttpSettings.binding(config)
                .filter(HttpSettings.Binding::isLoopback)
                .isPresent();
        // The mirror's API is for anyone, so on loopback it is likely to be behind a proxy.
        this.isPublic = !loopback || config.isSet(RpcSettings.STREAM_CONTRACT_ID);
        this.health = health;
        this.ops = ops;
        this.livenessOnly = livenessOnly;
        this.token = config.find(HttpSettings.OPS_TOKEN).orElse(null);
    }

    public Reply health(Request request) {
        ObjectNode report = health.report();
        return Reply.live(isPublic && !hasToken(request) ? withoutDatabaseText(report) : report)
                .withStatus(livenessOnly || report.path("ok").asBoolean() ? 200 : 503);
    }

    private static JsonNode withoutDatabaseText(JsonNode node) {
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
        return Reply.live(health.liveness());
    }

    public Reply metrics(Request request) {
        requireToken(request);
        return Reply.of(
                "text/plain; version=0.0.4; charset=utf-8",
                ops.meters().scrape().getBytes(UTF_8));
    }

    public Reply diagnostics(Request request) {
        requireToken(request);
        if (token == null && !loopback) {
            throw new HttpError(404, "set OPS_TOKEN to serve this route beyond loopback");
        }
        String report = diagnostics.report().orElseThrow(() -> new HttpError(404, "LOG_BUFFER_LINES is 0"));
        return Reply.of(Reply.TEXT, report.getBytes(UTF_8)).with("Cache-Control", "no-store");
    }

    private void requireToken(Request request) {
        if (token != null && !hasToken(request)) {
            throw new HttpError(401, "this route needs OPS_TOKEN as a bearer token");
        }
    }

    private boolean hasToken(Request request) {
        String given = request.header("Authorization").replaceFirst("(?i)^Bearer +", "");
        return token != null && MessageDigest.isEqual(token.getBytes(UTF_8), given.getBytes(UTF_8));
    }
}
