package io.sorobanrelay.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.ops.Health;

/** The probes. They never read the database. */
public final class HealthApi {
    private final Health health;

    public HealthApi(Health health) {
        this.health = health;
    }

    public Reply health() {
        ObjectNode report = health.report();
        return Reply.json(report.path("ok").asBoolean() ? 200 : 503, report).uncached();
    }

    public Reply live() {
        return Reply.json(200, health.liveness()).uncached();
    }
}
