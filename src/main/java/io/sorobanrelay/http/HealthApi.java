package io.sorobanrelay.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.HttpSettings;
import io.sorobanrelay.ops.Diagnostics;
import io.sorobanrelay.ops.Health;
import io.sorobanrelay.ops.Ops;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The probes and the operator's pages. They never read the database. */
public final class HealthApi {
    private final Health health;
    private final Ops ops;
    private final boolean livenessOnly;
    private final Diagnostics diagnostics;
    private final boolean loopback;
    private final @Nullable String token;

    /** @param livenessOnly whether /health keeps TricklePay's meaning, and answers 200 whatever it reports */
    public HealthApi(Config config, Health health, Diagnostics diagnostics, boolean livenessOnly, Ops ops) {
        this.diagnostics = diagnostics;
        this.loopback = HttpSettings.binding(config)
                .filter(HttpSettings.Binding::isLoopback)
                .isPresent();
        this.health = health;
        this.ops = ops;
        this.livenessOnly = livenessOnly;
        this.token = config.find(HttpSettings.OPS_TOKEN).orElse(null);
    }

    public Reply health() {
        ObjectNode report = health.report();
        return Reply.live(report).withStatus(livenessOnly || report.path("ok").asBoolean() ? 200 : 503);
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
            throw new Refusal(404, "set OPS_TOKEN to serve this route beyond loopback");
        }
        String report = diagnostics.report().orElseThrow(() -> new Refusal(404, "LOG_BUFFER_LINES is 0"));
        return Reply.of(Reply.TEXT, report.getBytes(UTF_8)).with("Cache-Control", "no-store");
    }

    private void requireToken(Request request) {
        String given = request.header("Authorization").replaceFirst("(?i)^Bearer +", "");
        if (token != null && !MessageDigest.isEqual(token.getBytes(UTF_8), given.getBytes(UTF_8))) {
            throw new Refusal(401, "this route needs OPS_TOKEN as a bearer token");
        }
    }
}
