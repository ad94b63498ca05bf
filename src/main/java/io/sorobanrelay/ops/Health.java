package io.sorobanrelay.ops;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Resources;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.config.Provenance;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Says whether the service is doing its job, from what its parts report. It never reads the database. */
public final class Health {
    private static final String SERVICE = "mimir-telegram-bot";

    private final Supplier<List<ContractStatus>> contracts;
    private final Supplier<List<DestinationStatus>> destinations;
    private final Config config;
    private final Ops ops;
    private final Instant startedAt;
    private final String version = Resources.version();

    public Health(
            Config config,
            Supplier<List<ContractStatus>> contracts,
            Supplier<List<DestinationStatus>> destinations,
            Ops ops) {
        this.config = config;
        this.contracts = contracts;
        this.destinations = destinations;
        this.ops = ops;
        this.startedAt = ops.now();
    }

    public ObjectNode liveness() {
        return head(true, "live");
    }

    public ObjectNode report() {
        List<ContractStatus> followed = contracts.get();
        List<String> problems = problems(followed);
        ObjectNode report = head(problems.isEmpty(), problems.isEmpty() ? "ok" : "degraded")
                .put("network", config.get(ChainSettings.NETWORK).label())
                .put("uptimeMs", Duration.between(startedAt, ops.now()).toMillis());
        problems.forEach(report.putArray("problems")::add);
        ArrayNode targets = report.putObject("poller")
                .put("cycles", ops.counters().get(Tally.POLLS))
                .put("notificationsSent", ops.counters().get(Tally.NOTIFICATIONS_SENT))
                .put("notificationsFailed", ops.counters().get(Tally.NOTIFICATIONS_FAILED))
                .put("eventsSkipped", ops.counters().get(Tally.EVENTS_SKIPPED))
                .put("eventsDeduplicated", ops.counters().get(Tally.EVENTS_DEDUPLICATED))
                .putArray("targets");
        for (ContractStatus contract : followed) {
            targets.addObject()
                    .put("source", contract.source())
                    .put("contractId", contract.state().contractId())
                    .put("lastEventLedger", contract.state().lastEventLedger())
                    .put("scanLagLedgers", contract.state().scanLag())
                    .put("hasError", contract.lastError() != null);
        }
        return report.set("config", new Provenance(config).toJson());
    }

    private ObjectNode head(boolean ok, String status) {
        return Json.object()
                .put("ok", ok)
                .put("status", status)
                .put("service", SERVICE)
                .put("version", version)
                .put("checkedAt", Text.iso(ops.now()));
    }

    private List<String> problems(List<ContractStatus> followed) {
        List<String> problems = new ArrayList<>();
        if (followed.isEmpty()) {
            problems.add("waiting for the RPC");
        }
        Duration stale = config.get(OpsSettings.HEALTH_STALE);
        for (ContractStatus contract : followed) {
            Duration since = Duration.between(requireNonNullElse(contract.lastSuccessAt(), startedAt), ops.now());
            if (!stale.isZero() && since.compareTo(stale) > 0) {
                problems.add(contract.source() + ": no good poll for " + Text.span(since));
            }
        }
        for (DestinationStatus destination : destinations.get()) {
            if (destination.failing() != null && destination.needsOperator()) {
                problems.add(destination.name() + ": " + destination.failing().message());
            }
        }
        return problems;
    }
}
