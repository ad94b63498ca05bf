package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.Gap;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Incident;
import io.sorobanrelay.platform.ops.Meters;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code poller} object of /health. Its keys are the Mimir bot's, with the outbox and the RPC addresses added. */
final class PollerReport {
    private static final int CURSOR_PREVIEW_CHARS = 25;

    /** Each of these moves when any definition has an event. */
    private static final List<String> TOTALS = List.of(
            "notificationsSent",
            "notificationsFailed",
            "eventsSkipped",
            "eventsDeduplicated",
            "emptyPages",
            "lastCycleEmptyPages");

    record LastError(Object at, String message) {}

    private PollerReport() {}

    static ObjectNode of(Health.Checkup checkup, Config config, Ops ops) {
        ServiceSnapshot snapshot = checkup.snapshot();
        PollHistory.Latest polls = snapshot.polls();
        Duration skew = snapshot.chainClockSkew(ops.now());
        boolean stopping = snapshot.phase() == ServiceSnapshot.Phase.STOPPING;
        String storage = ops.faults().storage();
        ObjectNode poller = Json.object()
                .put("running", snapshot.phase() == ServiceSnapshot.Phase.RUNNING || stopping)
                .put("paused", snapshot.paused())
                .put("stopping", stopping)
                .put("channelPreviewMode", config.get(MessageRenderer.PREVIEW_MODE))
                // A position exists only once it has committed, and a stop drops no message.
                .put("pendingFlush", false)
                .put("notificationsDropped", 0)
                .put("persistentVolumeAvailable", storage == null)
                .put("persistentVolumeError", storage)
                .put("lastCorrelationId", polls.correlationId())
                .put("lastPollAt", Text.isoOrNull(polls.pollAt()))
                .put("lastSuccessAt", Text.isoOrNull(snapshot.lastSuccessAt()))
                .put("lastFlushAt", Text.isoOrNull(polls.commitAt()))
                .put("chainClockAt", Text.isoOrNull(snapshot.chainTime()))
                .put("chainClockSkewMs", skew == null ? null : Long.valueOf(skew.toMillis()));
        poller.setAll(counters(snapshot, ops));
        poller.put("restartGaps", ops.meters().total(Metric.RESTART_GAPS))
                .put("suppressedLogs", ops.meters().total(Metric.LOGS_SUPPRESSED))
                .put("pages", ops.meters().total(Metric.PAGES))
                .put("emptyPages", ops.meters().total(Metric.EMPTY_PAGES))
                .put("lastCyclePages", polls.pages())
                .put("lastCycleEmptyPages", polls.emptyPages());
        poller.putObject("outbox")
                .put("depth", snapshot.waiting())
                .put("oldestAt", snapshot.oldestWaiting().map(Text::iso).orElse(null));
        poller.putObject("deadLetter")
                .put("depth", snapshot.dead())
                .put("enqueued", ops.meters().total(Metric.DEAD_LETTERS_ENQUEUED))
                .put("replayed", ops.meters().total(Metric.DEAD_LETTERS_REPLAYED))
                .put("dropped", ops.meters().total(Metric.DEAD_LETTERS_DROPPED));
        poller.set("lastError", lastError(polls, Text::iso));
        poller.set(
                "lastRestartGap",
                snapshot.withLastGap().map(PollerReport::lastGap).orElse(null));
        poller.set("rpc", Json.MAPPER.valueToTree(snapshot.rpc()));
        ArrayNode targets = poller.putArray("targets");
        snapshot.contracts()
                .forEach(contract -> targets.add(Coverage.describe(
                        contract.coverage(),
                        target(contract).put("late", new Lateness(config).isLate(contract)),
                        ops.now())));
        if (!checkup.hasTotals()) {
            TOTALS.forEach(poller::putNull);
            Stream.of("outbox", "deadLetter")
                    .forEach(key -> poller.get(key).properties().forEach(total -> total.setValue(NullNode.instance)));
        }
        return poller;
    }

    static @Nullable ObjectNode lastError(PollHistory.Latest polls, Function<Instant, Object> time) {
        Incident error = polls.error();
        return error == null ? null : Json.MAPPER.valueToTree(new LastError(time.apply(error.at()), error.message()));
    }

    /** The figures that status.json has too. */
    static ObjectNode counters(ServiceSnapshot snapshot, Ops ops) {
        Meters meters = ops.meters();
        return Json.object()
                .put("cycles", meters.total(Metric.POLLS))
                .put("latestLedger", snapshot.latestLedger())
                .put("oldestLedger", snapshot.polls().oldestLedger())
                .put("notificationsSent", meters.total(Metric.NOTIFICATIONS_SENT))
                .put("notificationsFailed", meters.total(Metric.NOTIFICATIONS_FAILED))
                .put("eventsSkipped", meters.total(Metric.EVENTS_SKIPPED))
                .put("eventsDeduplicated", meters.total(Metric.EVENTS_DEDUPLICATED))
                .put("cursorRewinds", meters.total(Metric.CURSOR_REWINDS))
                .put("consecutiveFailures", snapshot.consecutiveFailures());
    }

    /** The keys of a target that status.json has too. */
    static ObjectNode position(WatchStatus contract) {
        return Json.object()
                .put("source", contract.source())
                .put("contractId", contract.watch().contractId())
                .put("lastEventLedger", contract.state().lastEventLedger())
                .put("rewindFromLedger", contract.rewindFromLedger())
                .put("scanLagLedgers", contract.state().scanLag())
                .put("cursorStale", contract.cursor().isStale());
    }

    private static ObjectNode lastGap(WatchStatus contract) {
        Gap gap = requireNonNull(contract.lastGap());
        return Json.object()
                .put("at", Text.iso(gap.foundAt()))
                .put("source", contract.source())
                .put("cursorLedger", gap.cursorLedger())
                .put("oldestLedger", gap.to() + 1)
                .put("missedLedgers", gap.ledgers());
    }

    private static ObjectNode target(WatchStatus contract) {
        String cursor = contract.state().position().cursor();
        Gap gap = contract.lastGap();
        return position(contract)
                .put("name", contract.watch().schema().name())
                .put("cursorPreview", cursor == null ? null : Text.brief(cursor, CURSOR_PREVIEW_CHARS))
                .put("gapLedgers", gap == null ? 0 : gap.ledgers())
                .put("cursorResetAt", gap == null ? null : Text.iso(gap.foundAt()))
                .put("cyclesWithoutAdvance", contract.cursor().pollsWithoutAdvance())
                .put("cursorUnreadable", contract.state().position().knownLedger() == null)
                .put("cursorStalled", contract.cursor().isStalled())
                .put("hasError", contract.lastError() != null);
    }
}
