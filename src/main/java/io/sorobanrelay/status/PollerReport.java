package io.sorobanrelay.status;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ops.Counters;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.watch.Gap;
import java.time.Duration;
import java.time.Instant;

/** The {@code poller} object of /health. Its keys are the Mimir bot's, with the outbox and the RPC addresses added. */
final class PollerReport {
    private static final int CURSOR_PREVIEW_CHARS = 25;

    private PollerReport() {}

    static ObjectNode of(ServiceSnapshot snapshot, Config config, Ops ops) {
        PollHistory.Latest polls = ops.polls().latest();
        Instant chainTime = snapshot.chainTime();
        String storage = ops.faults().storage();
        ObjectNode poller = Json.object()
                .put(
                        "running",
                        snapshot.phase() == ServiceSnapshot.Phase.RUNNING
                                || snapshot.phase() == ServiceSnapshot.Phase.STOPPING)
                .put("paused", snapshot.paused())
                .put("stopping", snapshot.phase() == ServiceSnapshot.Phase.STOPPING)
                .put("channelPreviewMode", config.get(TelegramSettings.PREVIEW_MODE))
                // A position exists only once it has committed, and a stop drops no message.
                .put("pendingFlush", false)
                .put("notificationsDropped", 0)
                .put("persistentVolumeAvailable", storage == null)
                .put("persistentVolumeError", storage)
                .put("lastCorrelationId", polls.correlationId())
                .put("lastPollAt", Text.isoOrNull(polls.pollAt()))
                .put("lastSuccessAt", Text.isoOrNull(snapshot.lastSuccessAt()))
                .put("lastFlushAt", Text.isoOrNull(polls.commitAt()))
                .put("chainClockAt", Text.isoOrNull(chainTime))
                .put(
                        "chainClockSkewMs",
                        chainTime == null
                                ? null
                                : Long.valueOf(
                                        Duration.between(chainTime, ops.now()).toMillis()));
        poller.setAll(counters(snapshot, ops));
        poller.put("restartGaps", ops.counters().get(Metric.RESTART_GAPS))
                .put("suppressedLogs", ops.counters().get(Metric.LOGS_SUPPRESSED))
                .put("pages", ops.counters().get(Metric.PAGES))
                .put("emptyPages", ops.counters().get(Metric.EMPTY_PAGES))
                .put("lastCyclePages", polls.pages())
                .put("lastCycleEmptyPages", polls.emptyPages());
        poller.putObject("outbox")
                .put("depth", snapshot.waiting())
                .put("oldestAt", snapshot.oldestWaiting().map(Text::iso).orElse(null));
        poller.putObject("deadLetter")
                .put("depth", snapshot.dead())
                .put("enqueued", ops.counters().get(Metric.DEAD_LETTERS_ENQUEUED))
                .put("replayed", ops.counters().get(Metric.DEAD_LETTERS_REPLAYED))
                .put("dropped", ops.counters().get(Metric.DEAD_LETTERS_DROPPED));
        poller.set(
                "lastError",
                polls.error() == null
                        ? null
                        : Json.object()
                                .put("at", Text.iso(polls.error().at()))
                                .put("message", polls.error().message()));
        poller.set(
                "lastRestartGap",
                snapshot.withLastGap().map(PollerReport::lastGap).orElse(null));
        poller.set("rpc", Json.MAPPER.valueToTree(snapshot.rpc()));
        ArrayNode targets = poller.putArray("targets");
        snapshot.contracts().forEach(contract -> targets.add(target(contract)));
        return poller;
    }

    /** The figures that status.json has too. */
    static ObjectNode counters(ServiceSnapshot snapshot, Ops ops) {
        Counters counters = ops.counters();
        return Json.object()
                .put("cycles", counters.get(Metric.POLLS))
                .put("latestLedger", snapshot.latestLedger())
                .put("oldestLedger", ops.polls().latest().oldestLedger())
                .put("notificationsSent", counters.get(Metric.NOTIFICATIONS_SENT))
                .put("notificationsFailed", counters.get(Metric.NOTIFICATIONS_FAILED))
                .put("eventsSkipped", counters.get(Metric.EVENTS_SKIPPED))
                .put("eventsDeduplicated", counters.get(Metric.EVENTS_DEDUPLICATED))
                .put("cursorRewinds", counters.get(Metric.CURSOR_REWINDS))
                .put("consecutiveFailures", snapshot.consecutiveFailures());
    }

    /** The keys of a target that status.json has too. */
    static ObjectNode position(WatchStatus contract) {
        return Json.object()
                .put("source", contract.source())
                .put("contractId", contract.state().contractId())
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
                .put("cursorPreview", cursor == null ? null : Text.brief(cursor, CURSOR_PREVIEW_CHARS))
                .put("gapLedgers", gap == null ? 0 : gap.ledgers())
                .put("cursorResetAt", gap == null ? null : Text.iso(gap.foundAt()))
                .put("cyclesWithoutAdvance", contract.cursor().pollsWithoutAdvance())
                .put("cursorUnreadable", contract.state().position().knownLedger() == null)
                .put("cursorStalled", contract.cursor().isStalled())
                .put("hasError", contract.lastError() != null)
                .set("missing", Gap.toJson(contract.gaps()));
    }
}
