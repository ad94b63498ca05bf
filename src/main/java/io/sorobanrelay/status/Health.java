package io.sorobanrelay.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Moment;
import io.sorobanrelay.common.Resources;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.DataPath;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Provenance;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import io.sorobanrelay.config.Trait;
import io.sorobanrelay.delivery.outbox.DestinationStatus;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.source.RpcSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Says whether the service is doing its job, from what its parts report. It never reads the database. */
public final class Health {
    public static final SettingGroup SETTINGS = new SettingGroup("Operations");
    public static final Setting<Duration> HEALTH_STALE = SETTINGS.declare(
                    "HEALTH_STALE_MS",
                    Parsers.millis(0),
                    "Health is degraded when a contract has had no good poll for this long. 0 turns the check off.")
            .byDefault(90_000);
    public static final DataPath STATUS_FILE =
            DataPath.state(SETTINGS, "STATUS_FILE", "status.json", "The snapshot that `./relay status` prints.");

    private static final String SERVICE = "mimir-telegram-bot";
    private static final Duration STUCK = Duration.ofMinutes(3);

    private static final Duration LATE = Duration.ofMinutes(10);

    private final Supplier<ServiceSnapshot> snapshot;
    private final Config config;
    private final Ops ops;
    private final Moment startedAt;
    private final String version = Resources.version();

    /** @param status ok, degraded or stopped */
    public record Checkup(ServiceSnapshot snapshot, String status, List<String> problems, Duration uptime) {}

    public Health(Config config, Supplier<ServiceSnapshot> snapshot, Ops ops) {
        this.config = config;
        this.snapshot = snapshot;
        this.ops = ops;
        this.startedAt = ops.moment();
    }

    public Checkup check() {
        ServiceSnapshot now = snapshot.get();
        List<String> problems = problems(now);
        String status =
                now.phase() == ServiceSnapshot.Phase.STOPPED ? "stopped" : problems.isEmpty() ? "ok" : "degraded";
        return new Checkup(now, status, problems, ops.moment().since(startedAt));
    }

    public ObjectNode liveness() {
        return head(true, "live");
    }

    public ObjectNode report() {
        Checkup checkup = check();
        ObjectNode report = head(checkup.status().equals("ok"), checkup.status())
                .put("network", config.get(RpcSettings.NETWORK).label())
                .put("uptimeMs", checkup.uptime().toMillis())
                .put("role", checkup.snapshot().role().name().toLowerCase(Locale.ROOT));
        checkup.problems().forEach(report.putArray("problems")::add);
        report.set("poller", PollerReport.of(checkup.snapshot(), config, ops));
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

    private List<String> problems(ServiceSnapshot now) {
        List<String> problems = new ArrayList<>(ops.faults().all());
        if (now.phase() == ServiceSnapshot.Phase.STARTING) {
            // A public API serves before its first poll, so there a start that is going well is no problem.
            return problems.isEmpty() && !config.has(Trait.PUBLIC_API) ? List.of("waiting for the RPC") : problems;
        }
        if (now.phase() != ServiceSnapshot.Phase.RUNNING) {
            return List.of();
        }
        now.stoppedRoutes().forEach(route -> problems.add("the route " + route + " has been stopped"));
        if (now.role() != ServiceSnapshot.Role.LEADER) {
            return problems;
        }
        if (!now.paused()) {
            now.tip().problem(config.get(HEALTH_STALE)).ifPresent(problems::add);
            now.contracts()
                    .forEach(contract ->
                            problem(contract).ifPresent(problem -> problems.add(contract.source() + ": " + problem)));
        }
        now.destinations()
                .forEach(destination ->
                        problem(destination).ifPresent(problem -> problems.add(destination.name() + " " + problem)));
        return problems;
    }

    private Optional<String> problem(DestinationStatus destination) {
        DestinationStatus.Failing failing = destination.failing();
        Duration waited = Duration.between(requireNonNullElse(destination.oldest(), ops.now()), ops.now());
        boolean late = waited.compareTo(LATE) > 0;
        String backlog = "has " + Text.count(destination.waiting(), "message") + " waiting, the oldest for "
                + Text.span(waited) + "; ";
        if (failing != null
                && (late || failing.needsOperator() || failing.lasted().compareTo(STUCK) > 0)) {
            return Optional.of("has taken nothing for " + Text.span(failing.lasted()) + ": " + failing.reason()
                    + (late
                            ? ". It " + backlog + "mend it, or give another in its place, before NOTIFY_MAX_AGE_HOURS"
                            : ""));
        }
        String mend = destination.configured()
                ? "more is announced than it takes, so narrow the definition's `when`, or spread the events over more destinations"
                : "it is not configured now, so add it again, or they become dead letters after NOTIFY_MAX_AGE_HOURS";
        return late ? Optional.of(backlog + mend) : Optional.empty();
    }

    private Optional<String> problem(WatchStatus contract) {
        if (contract.cursor().isStale()) {
            return Optional.ofNullable(contract.cursor().refusal());
        }
        if (contract.cursor().isStalled()) {
            return Optional.of(
                    "the cursor has not moved for " + contract.cursor().pollsWithoutAdvance() + " polls");
        }
        Duration stale = config.get(HEALTH_STALE);
        Duration since = contract.unsound();
        long tolerated = Math.max(3, (long) Math.ceil(
                60_000.0 / (double) config.get(PollSettings.POLL_INTERVAL).toMillis()));
        boolean failing = contract.failures() >= tolerated || (!stale.isZero() && since.compareTo(stale) > 0);
        return failing
                ? Optional.of("no good poll for " + Text.span(since)
                        + contract.errorText().map(error -> ": " + error).orElse(""))
                : Optional.empty();
    }
}
