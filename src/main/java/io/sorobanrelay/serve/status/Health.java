package io.sorobanrelay.serve.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DataPath;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Provenance;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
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

    private final Supplier<ServiceSnapshot> snapshot;
    private final Supplier<Catalog> catalog;
    private final Problems problems;
    private final Config config;
    private final Ops ops;
    private final Moment startedAt;
    private final String version = Resources.version();

    /**
     * @param status ok, degraded or stopped, which is the same for every viewer
     * @param hasTotals false when the counts of events and messages would tell of a definition that the viewer may not see
     */
    public record Checkup(
            ServiceSnapshot snapshot,
            String status,
            List<String> problems,
            List<String> warnings,
            Duration uptime,
            boolean hasTotals) {}

    public Health(
            Config config,
            Supplier<Catalog> catalog,
            Supplier<ServiceSnapshot> snapshot,
            FailingEvents failingEvents,
            ProgressCache progress,
            Ops ops) {
        this.catalog = catalog;
        this.problems = new Problems(config, catalog, failingEvents, progress, ops);
        this.config = config;
        this.snapshot = snapshot;
        this.ops = ops;
        this.startedAt = ops.moment();
    }

    /** As the operator sees it. */
    public Checkup check() {
        return check(Viewer.operator(catalog.get()));
    }

    public Checkup check(Viewer viewer) {
        ServiceSnapshot now = snapshot.get();
        Duration uptime = ops.moment().since(startedAt);
        List<String> found = problems.of(now, uptime, viewer);
        String status = now.phase() == ServiceSnapshot.Phase.STOPPED ? "stopped" : found.isEmpty() ? "ok" : "degraded";
        return new Checkup(
                now.seenBy(viewer), status, found, problems.warnings(now, viewer), uptime, !viewer.hidesDefinitions());
    }

    public ObjectNode liveness() {
        return head(true, "live");
    }

    public ObjectNode report(Checkup checkup) {
        ObjectNode report = head(checkup.status().equals("ok"), checkup.status())
                .put("network", config.get(RpcSettings.NETWORK).label())
                .put("uptimeMs", checkup.uptime().toMillis())
                .put("role", checkup.snapshot().role().name().toLowerCase(Locale.ROOT));
        checkup.problems().forEach(report.putArray("problems")::add);
        checkup.warnings().forEach(report.putArray("warnings")::add);
        report.set("poller", PollerReport.of(checkup, config, ops));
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
}
